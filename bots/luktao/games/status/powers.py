"""What `/use` takes and does in Status."""

from luktao.games.status import escape, notation, upkeep, wording
from luktao.games.status.aliases import Ctx, Hero
from luktao.play.cast import Targets
from luktao.play.powers import Powers
from luktao.reading.power_text import HP, Usable
from luktao_rules.status.sheet import Item, Sheet


class StatusPowers(Powers[Sheet, Ctx]):
    item_type = Item

    def usables(self, sheet: Sheet) -> list[Usable]:
        return notation.usables([*sheet.skills, *sheet.items])

    def missing(self, sheet: Sheet) -> dict[str, int]:
        return {HP: sheet.wounds, "SP": sheet.sp_spent}

    def can_pay(self, sheet: Sheet, thing: Usable) -> bool:
        return sheet.sp >= thing.cost

    def pay(self, hero: Hero, thing: Usable) -> str:
        hero.sheet.sp_spent += thing.cost
        return wording.state(hero, "sp").text if thing.cost else ""

    def refund(self, hero: Hero, thing: Usable) -> str:
        hero.sheet.sp_spent = max(0, hero.sheet.sp_spent - thing.cost)
        return wording.state(hero, "sp").text

    def faces_a_hit(self, ctx: Ctx, hero: Hero) -> bool:
        threats = ctx.scene.fight.threats if ctx.scene.fight else []
        return any(hero.id in each.awaited for each in threats)

    def restore(self, ctx: Ctx, hero: Hero, pool: str, amount: int | None) -> None:
        upkeep.heal(ctx, Targets([hero.id]), {pool.lower(): amount})

    def harm(self, ctx: Ctx, hero: Hero, pool: str, amount: int) -> None:
        """Vit does not lessen it."""
        if pool == HP:
            escape.harm(ctx, hero, amount)
        elif amount:
            upkeep.hurt(ctx, Targets([hero.id]), {pool.lower(): amount})
