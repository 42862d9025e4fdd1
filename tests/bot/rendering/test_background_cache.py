"""The cached background of a wall never carries anything from one image into another."""

from PIL import Image

from bot.rendering import textures, wall
from bot.rendering.canvas import PalettedCanvas
from bot.rendering.palette import quantize_image
from rules.base import replace
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.state import Climb, Climber


def test_an_image_does_not_depend_on_earlier_images():
    climber = Climber(Profile("Ada"), hp=10, pitons=0)
    first = Climb(Route((Pitch(100),)), climbers=(climber,))
    climbs = [
        first,
        replace(first, climbers=(replace(climber, position=50),)),
        replace(first, route=Route((Pitch(100, hidden=True),))),
        replace(first, route=Route((Pitch(100, "ladder"),))),
    ]
    expected_images = []
    for climb in climbs:
        wall._render_background.cache_clear()
        expected_images.append(wall.render_wall(climb).png)
    assert len(set(expected_images)) == len(climbs)
    assert [wall.render_wall(climb).png for climb in climbs] == expected_images


def test_a_transparent_sprite_changes_no_pixel():
    background = quantize_image(textures.render_backdrop())
    canvas = PalettedCanvas(background.copy())
    canvas.draw_sprite(Image.new("RGBA", background.size), background.width / 2, background.height / 2)
    assert canvas.image.tobytes() == background.tobytes()
