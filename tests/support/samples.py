"""Measuring sound."""

import wave

import numpy as np


def read_stereo(path):
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (2, 2, 48000)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2) / 32768


def level(samples, low=0, high=24000):
    """The dB between two frequencies, in each channel."""
    window = np.hanning(len(samples))[:, None]
    hertz, power = np.fft.rfftfreq(len(samples), 1 / 48000), np.abs(np.fft.rfft(samples * window, axis=0)) ** 2
    return 10 * np.log10(
        2 * power[(hertz >= low) & (hertz < high)].sum(axis=0) / (window**2).sum() / len(samples) + 1e-20
    )


def tones(*hertz, seconds=1, rate=48000, size=0.2):
    return size * np.sin(2 * np.pi * np.outer(np.arange(round(seconds * rate)) / rate, hertz)).sum(
        axis=1, keepdims=True
    )
