"""A campaign's house rules, its bans and the packs that it switches on."""

from typing import Any

from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from characters.forms.library.controls import Named, control_for
from characters.forms.library.fieldset import Fieldset
from characters.forms.library.offers import Offer
from characters.forms.merging import SHOWN, clash, digests, overlap
from characters.models import Campaign, Pack
from characters.models.library.stack import Shelf
from characters.rules.choices import HouseRules
from characters.rules.references import resolves

MOST_BANNED = 2000
_WORDING = {
    "point_buy": ("Point-buy budget", "For players who buy their scores."),
    "hit_points": ("Hit points", "For each new level."),
    "milestones": ("Milestones", "The GM says when to level up, and experience is not counted."),
    "destiny_points": ("Destiny Points", "Heroes gain one with each heroic level."),
    "train_any_skill": ("Skill Training in any skill", "Otherwise the feat takes only a class skill."),
    "conditions_lower_threshold": ("Conditions lower the threshold", "It follows Fortitude down the track."),
    "attacker_wins_ties": ("The attacker wins a tie", "Otherwise the defender does."),
    "hit_scale": ("Price of Offensive and Defensive dice", "In talent points."),
    "damage_scale": ("Price of damage dice", "In talent points."),
    "banned": (
        "Banned",
        "Nobody can pick these, or the talents of a tree. A character who has one keeps it, flagged.",
    ),
    "packs": ("Packs switched on", "Supplements that this site’s admin has added."),
}
_POOLS = {"hit_scale": "scale", "damage_scale": "scale", "banned": "bannable", "packs": "pack"}
_D20_ONLY = ("destiny_points", "train_any_skill", "conditions_lower_threshold")
_POOLS_ONLY = ("hit_scale", "damage_scale")


class HouseRulesForm(Fieldset):
    def __init__(self, campaign: Campaign, data: QueryDict | None = None) -> None:
        super().__init__()
        self.strict, shelf = True, Shelf([campaign.pk])
        # Without its secrets: a hidden scale would price nothing for the players, and the log names bans.
        library = shelf.library(campaign.ruleset, campaign)
        whole_games = {slug for ruleset in shelf.rulesets.values() for slug in ruleset.packs}
        supplements = Pack.objects.filter(site=True).exclude(slug__in=whole_games - set(campaign.packs))
        packs = dict(supplements.values_list("slug", "name"))
        unused = (
            "in_campaign",
            *_D20_ONLY * (not library.ruleset.d20),
            *_POOLS_ONLY * (not library.ruleset.pools),
        )
        for field in (name for name in (*HouseRules._fields, "packs") if name not in unused):
            column: Any = Campaign._meta.get_field(field)
            pool, start = _POOLS.get(field), getattr(campaign, field)
            blank = "As the ruleset has it" if field in _POOLS_ONLY else "None"
            control = (
                Named(column, field, Offer(pool, library, packs), blank=blank)
                if pool
                else control_for(column, field)
            )
            self.add(
                field,
                control,
                _WORDING.get(field, (capfirst(column.verbose_name), column.help_text)),
                start,
                data,
            )
            for value in control.raw if pool and field not in self.errors else ():
                known = value in packs if pool == "pack" else resolves(pool or "", value, library)
                if not (known or value in (start if isinstance(start, list) else [start])):
                    self.errors[field] = "Choose from the list."
        if len(self.values.get("banned", ())) > MOST_BANNED:
            self.errors["banned"] = f"At most {MOST_BANNED:,} entries can be banned."
        self.stored = {field: getattr(campaign, field) for field in self.controls}
        if data is not None:
            self._merge(data)

    def _merge(self, data: QueryDict) -> None:
        followed, clashing = overlap(data.get(SHOWN, ""), self.values, self.stored)
        for field in (*followed, *clashing):
            control, typed = self.controls[field], self.controls[field].raw
            control.start(self.stored[field])
            if field in clashing:
                self.errors.setdefault(field, clash(control.words))
                control.raw = typed
            else:
                self.values[field] = self.stored[field]
                self.errors.pop(field, None)

    @property
    def shown(self) -> SafeString:
        return format_html('<input type="hidden" name="{}" value="{}">', SHOWN, digests(self.stored))

    @property
    def rules(self) -> SafeString:
        plain = [field for field in self.controls if field not in ("banned", "packs")]
        return self.html(sorted(plain, key=lambda field: self.controls[field].shape == "check"))

    @property
    def content(self) -> SafeString:
        return self.html(["packs", "banned"])

    @property
    def facts(self) -> list[tuple[str, str]]:
        """Each rule in words, for players."""
        return [(self.wording[field][0], control.words) for field, control in self.controls.items()]

    @property
    def changed(self) -> dict[str, Any]:
        values = {
            field: list(value) if isinstance(value, tuple) else value for field, value in self.values.items()
        }
        return {field: value for field, value in values.items() if value != self.stored[field]}
