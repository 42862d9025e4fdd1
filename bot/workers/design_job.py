"""The job behind `/route design`. As in `jobs`, its dependencies are imported lazily."""

from bot.rendering.image import RenderedImage
from rules.odds.design_results import Design
from rules.state import Climb


def build_design_report(
    climb: Climb, target_risk: float, height: int | None, with_image: bool
) -> tuple[Design, RenderedImage | None]:
    """Return the design for the party of `climb`, and its chart if `with_image` and it has any wall to show."""
    from bot.rendering.design_chart import render_design
    from rules.odds.design import design_walls

    design = design_walls(climb, target_risk, height)
    return design, render_design(climb, design) if with_image and design.columns else None
