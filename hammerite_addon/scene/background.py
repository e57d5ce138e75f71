"""A carve on another thread. It needs no Blender data, so the window stays alive, and stopping it loses nothing."""

from __future__ import annotations

from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

from .rebuild import Job


class Running:
    def __init__(self, job: Job) -> None:
        self.job, self.share, self._stopping = job, 0.0, False
        pool = ThreadPoolExecutor(1)
        self._future = pool.submit(job.run, self._progress)
        pool.shutdown(wait=False)

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self._future], seconds).done)

    def finished_job(self) -> Job:
        """Raises whatever the carve raised."""
        self._future.result()
        return self.job

    def stop(self) -> None:
        self._stopping = True

    def _progress(self, share: float) -> None:
        if self._stopping:
            raise CancelledError
        self.share = share
