"""What `/use` takes and does in Risus, whose only pool is a character's dice."""

from luktao.games.risus import upkeep
from luktao.games.risus.aliases import Ctx, Hero
from luktao.play import effects
from luktao.play.cast import Targets
from luktao.play.powers import Powers
from luktao.reading.power_text import HP, Usable
from luktao.text.catalog import Language
from luktao_rules.risus.sheet import Gear, Sheet


class RisusPowers(Powers[Sheet, Ctx]):
    item_type = Gear

    def usables(self, sheet: Sheet) -> list[Usable]:
        return [Usable(each.name) for each in sheet.gear if not each.bonus]

    def missing(self, sheet: Sheet) -> dict[str, int]:
        return {HP: sum(each.lost for each in sheet.cliches)}

    def unit(self, t: Language, pool: str, amount: str) -> str:
        return t("use.dice", count=1 if amount == "1" else 2)

    def restore(self, ctx: Ctx, hero: Hero, pool: str, amount: int | None) -> None:
        """So many dice in all, each to the cliché that has fewest left."""
        lost, healed = self.missing(hero.sheet)[HP], []
        for _ in range(lost if amount is None else min(lost, amount)):
            weakest = min((e for e in hero.sheet.cliches if e.lost), key=lambda each: each.dice)
            weakest.heal(1)
            healed.append(weakest.name)
        upkeep.tell_change(ctx, "risus.healed", hero, list(dict.fromkeys(healed)))

    def harm(self, ctx: Ctx, hero: Hero, pool: str, amount: int) -> None:
        """The dice are lost from the highest cliché."""
        best = hero.sheet.usable()[:1]
        if best and (lost := effects.past_guards(ctx, hero, hero.sheet.effects, amount)):
            upkeep.hurt(ctx, Targets([hero.id]), best[0].name, lost)
