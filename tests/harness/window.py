"""Blender's window as a user meets it. Positions are window pixels from the bottom left, as in Blender's events.

Methods that wait for Blender are generators: ``yield from window.click(position)``.
"""

import os
import struct
import time
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

PICTURES_FOLDER = os.environ.get("PICTURES_FOLDER")
"""Set by scripts/pictures.py."""
_DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
_KEYS = {
    " ": "SPACE",
    "-": "MINUS",
    ".": "PERIOD",
    "\n": "RET",
    "\t": "TAB",
    **dict(zip("0123456789", _DIGITS, strict=True)),
}


class Window:
    """Holds no Blender data, so it outlasts undo and loading a file."""

    pointer = (0, 0)

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        """The 3D viewport."""
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def space(self):
        return self.area.spaces.active

    @property
    def region(self):
        return self.region_of("WINDOW")

    @property
    def center(self):
        region = self.region
        return region.x + region.width // 2, region.y + region.height // 2

    def region_of(self, kind):
        return next(region for region in self.area.regions if region.type == kind)

    def override(self):
        """The viewport as the context, unless another editor fills the window."""
        if all(area.type != "VIEW_3D" for area in self.window.screen.areas):
            return bpy.context.temp_override(window=self.window)
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region)

    def reset(self, factory=False):
        """Start an empty file, or Blender's own with the cube."""
        Window.pointer = (0, 0)
        bpy.context.preferences.view.smooth_view = 0
        bpy.context.preferences.view.show_tooltips = False
        system = bpy.context.preferences.system
        system.viewport_aa = "OFF"  # each sample is a whole frame, drawn in software
        # These and the grid are half the cost of such a frame, and only matter to the look.
        system.use_region_overlap = system.use_overlay_smooth_wire = bool(PICTURES_FOLDER)
        bpy.ops.wm.read_homefile(use_empty=not factory, use_factory_startup=factory)
        overlay = self.space.overlay
        overlay.show_floor = overlay.show_ortho_grid = overlay.show_axis_x = overlay.show_axis_y = bool(PICTURES_FOLDER)

    def send(self, kind, value, position=None, **details):
        """Queue one event, by default where the pointer is."""
        Window.pointer = x, y = self.pointer if position is None else tuple(round(part) for part in position)
        self.window.event_simulate(kind, value, x=x, y=y, **details)

    def move(self, position, **modifiers):
        self.send("MOUSEMOVE", "NOTHING", position, **modifiers)
        yield

    def click(self, position, button="LEFTMOUSE", **modifiers):
        yield from self.move(position)
        yield from self.press(button, **modifiers)

    def drag(self, start, end, steps=4, button="LEFTMOUSE", **modifiers):
        yield from self.move(start)
        self.send(button, "PRESS", **modifiers)
        yield
        for position in np.linspace(start, end, steps + 1)[1:]:
            yield from self.move(position, **modifiers)
        self.send(button, "RELEASE", **modifiers)
        yield

    def press(self, key, **modifiers):
        """Press and release a key, such as ``press("Z", ctrl=True)``, over the viewport if the pointer is nowhere."""
        if self.pointer == (0, 0):
            yield from self.move(self.center)
        for value in ("PRESS", "RELEASE"):
            self.send(key, value, **modifiers)
            yield

    def tap(self, key, **modifiers):
        """Press and release with no redraw between, which is quicker, and never taken for holding the key down."""
        self.send(key, "PRESS", **modifiers)
        self.send(key, "RELEASE")
        yield

    def type(self, text):
        for letter in text:
            key = _KEYS.get(letter, letter.upper() if letter.isascii() and letter.isalpha() else "A")
            self.send(key, "PRESS", **({} if letter in "\n\t" else {"unicode": letter}))
            self.send(key, "RELEASE")
        yield

    def until(self, condition, seconds=20):
        """Wait for something that timers bring about."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"still not so after {seconds} s"
            yield 0.02

    def look(self, at, direction=(0, 0, -1), distance=15, ortho=False):
        """Aim the viewport at a point, looking along a direction. The default is from above, with Y up the screen."""
        view = self.space.region_3d
        view.view_location, view.view_distance = at, distance
        back = -Vector(direction)
        view.view_rotation = back.to_track_quat("Z", "Y") if back.xy.length or back.z < 0 else (1, 0, 0, 0)
        view.view_perspective = "ORTHO" if ortho else "PERSP"
        view.update()
        self.area.tag_redraw()
        yield

    def open_sidebar(self, tab="Hammerite"):
        self.space.show_region_ui = True
        yield 0.3  # it slides in
        self.region_of("UI").active_panel_category = tab
        self.area.tag_redraw()
        yield

    def project(self, point):
        """Where a point of the world is in the window."""
        region = self.region
        x, y = location_3d_to_region_2d(region, self.space.region_3d, point)
        return region.x + x, region.y + y

    def screenshot(self, path=None):
        """Redraw, and return the screen as RGB bytes, indexed ``[y, x]`` from the bottom. Save a PNG on request."""
        for area in self.window.screen.areas:
            area.tag_redraw()
        yield
        yield
        dump = Path(os.environ["SCREEN_FILE"]).read_bytes()
        width, height = struct.unpack_from(">II", dump, 16)  # an XWD file, which ends with its pixels as BGRX
        pixels = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)[::-1, :, 2::-1]
        if path:
            save_png(pixels, path)
        return pixels

    def colour_at(self, pixels, point):
        """The colour of a screenshot about a point of the world, from 0 to 255, thin lines aside."""
        x, y = (round(part) for part in self.project(point))
        return np.median(pixels[y - 3 : y + 4, x - 3 : x + 4], axis=(0, 1))


def save_png(pixels, path):
    height, width, _ = pixels.shape
    image = bpy.data.images.new("Screenshot", width, height)
    image.pixels.foreach_set(np.dstack([pixels / 255, np.ones((height, width))]).astype(np.float32).ravel())
    image.save(filepath=str(Path(path).absolute()))
    bpy.data.images.remove(image)
