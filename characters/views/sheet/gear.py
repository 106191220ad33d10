"""The Gear tab, the shop, and the forms for one item."""

import json
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from characters.actions import gear as actions
from characters.compendium.index import index_of, section_of
from characters.forms.items import CustomItemForm, EditItemForm
from characters.forms.sheet import BuyForm
from characters.models.access import Access, campaign_of_character, character_access
from characters.models.fields import NAME_LENGTH
from characters.rules.bearer import Owned
from characters.rules.effects import about
from characters.rules.entries import Armor, Gear, Item, Weapon
from characters.rules.prices import MARKETS, price
from characters.rules.refusal import Refusal
from characters.rules.sheet import Sheet
from characters.rules.standing import weapon_facts
from characters.views.drawing import joined
from characters.views.editing import holding_the_table
from characters.views.replies import cleaned, done, posted, shows_and_takes
from characters.views.requests import actor_of, is_htmx, user_id
from characters.views.sheet import markup
from characters.views.sheet.attacks import size_note
from characters.views.sheet.frame import basics, opened, tab_page

SHELVES: dict[str, type[Item]] = {"Weapons": Weapon, "Armor": Armor, "Gear": Gear}
MOST_WARES = 60


class Line(NamedTuple):
    id: str
    name: str
    note: str
    # The word on its switch, if it can be worn or held.
    use: str
    equipped: bool
    stepper: SafeString


def _figures(item: Item | None) -> str:
    if isinstance(item, Weapon):
        return f"{item.damage or item.stun_damage} {item.damage_type}".strip()
    if isinstance(item, Armor):
        limit = "" if item.max_dex is None else f", Dex limit {item.max_dex:+d}"
        return f"{item.category}, Reflex {item.reflex:+d}, Fortitude {item.fortitude:+d}{limit}"
    return item.category if isinstance(item, Gear) else ""


def _is_unfamiliar(item: Item, sheet: Sheet) -> bool:
    if isinstance(item, Armor):
        return not sheet.ledger.holds("armor_proficient", about(item.category))
    return isinstance(item, Weapon) and "proficient" not in weapon_facts(sheet.ledger, sheet.library, item)


def _line(sheet: Sheet, owned: Owned, can_edit: bool) -> Line:
    possession, item, name, weight = owned
    figures = _figures(item)
    if weapon := sheet.weapons.get(f"p{possession.id}"):
        figures = f"{weapon.attack.signed}, {weapon.damage or 'no damage'}"
    elif possession.armor_reflex is not None:
        figures = f"Reflex {possession.armor_reflex:+d}, Fortitude {possession.armor_fortitude:+d}"
    unskilled = owned.is_armor and possession.equipped and sheet.armor and not sheet.armor.proficient
    notes = (
        f"× {possession.quantity:,}" * (possession.quantity > 1 and not can_edit),
        figures,
        "not proficient" if unskilled else "",
        size_note(item, sheet),
        f"{weight:g} kg" if weight else "",
        "left behind" * (not possession.carried),
        possession.note,
    )
    use = (
        "Worn"
        if owned.is_armor
        else "In hand"
        if isinstance(item, Weapon)
        else "In use" * bool(item and item.effects)
    )
    counts = can_edit and (possession.quantity > 1 or not use)
    count = markup.stepper(str(possession.id), name, possession.quantity, -1, 1) if counts else ""
    return Line(
        str(possession.id), name, " · ".join(filter(None, notes)), use, possession.equipped, mark_safe(count)
    )


def draw(request: HttpRequest, access: Access, sheet: Sheet) -> HttpResponse:
    groups: dict[str, list[Line]] = {title: [] for title in SHELVES}
    for owned in sheet.inventory:
        title = "Armor" if owned.is_armor else "Weapons" if isinstance(owned.item, Weapon) else "Gear"
        groups[title].append(_line(sheet, owned, access.can_edit))
    return tab_page(
        request,
        access,
        sheet,
        "gear",
        groups=[(title, lines) for title, lines in groups.items() if lines],
        credits=f"{access.character.credits:,}",
        load={name: f"{round(value, 2):g}" for name, value in sheet.load._asdict().items()},
        has_shop=bool(sheet.library.all(Item)),
    )


@require_safe
def gear(request: HttpRequest, pk: int) -> HttpResponse:
    return draw(request, *opened(request, pk))


def _wares(sheet: Sheet, query: str, shelf: str, market: str) -> list[Item]:
    """One more than are shown, if there are more."""
    index = index_of(sheet.library)
    sections = (section_of(kind(slug="", name="")) for title, kind in SHELVES.items() if shelf in ("", title))
    found = (row.entry for section in sections if section for row in index.search(query, section.key))
    stocked = (item for item in found if isinstance(item, Item) and actions.is_stocked(item, sheet))
    # Browsing shows what can be had; a search also finds what cannot.
    stocked = (item for item in stocked if query or price(item, market) is not None)
    return list(islice(stocked, MOST_WARES + 1))


def _buy(request: HttpRequest, pk: int) -> HttpResponse:
    character = character_access(user_id(request), pk, edit=True).character
    event = actions.buy(actor_of(request), pk, **cleaned(BuyForm(request.POST)))
    if not is_htmx(request):
        messages.success(request, event.text)
        kept = urlencode(
            {name: request.POST.get(name, "")[:NAME_LENGTH] for name in ("q", "shelf", "market")}
        )
        return redirect(f"{character.get_absolute_url()}gear/shop/?{kept}")
    character.refresh_from_db(fields=["credits"])
    triggers = json.dumps({"toast": event.text, "changed": True})
    return HttpResponse(f"{character.credits:,}", headers={"HX-Trigger": triggers})


@shows_and_takes
def shop(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        return _buy(request, pk)
    access, sheet = opened(request, pk, edit=True)
    query, shelf = request.GET.get("q", "")[:NAME_LENGTH], request.GET.get("shelf", "")
    market = asked if (asked := request.GET.get("market", "")) in MARKETS else "list"
    wares = _wares(sheet, query, shelf if shelf in SHELVES else "", market)
    context = {
        "q": query,
        "shelf": shelf,
        "shelves": SHELVES.keys(),
        "market": market,
        "markets": MARKETS.items(),
        "credits": f"{access.character.credits:,}",
        "wares": joined(
            markup.ware_row(
                item.slug,
                item.name,
                (
                    _figures(item),
                    "not proficient" * _is_unfamiliar(item, sheet),
                    size_note(item, sheet),
                    f"{item.weight:g} kg" if item.weight else "",
                    item.availability,
                ),
                price(item, market),
            )
            for item in wares[:MOST_WARES]
        ),
        "more": len(wares) > MOST_WARES,
    }
    partial = "#wares" * (request.headers.get("HX-Target") == "wares")
    response = render(request, f"characters/sheet/shop.html{partial}", basics(access, sheet) | context)
    response["Vary"] = "HX-Target"
    return response


@lru_cache(maxsize=8)
def _stock(sheet: Sheet) -> tuple[tuple[str, str], ...]:
    return tuple(
        (item.slug, item.name) for item in sheet.library.all(Item) if actions.is_stocked(item, sheet)
    )


@shows_and_takes
def custom_item(request: HttpRequest, pk: int) -> HttpResponse:
    access, sheet = opened(request, pk, edit=True)
    form = CustomItemForm(posted(request), _stock(sheet), sheet.ruleset.d20)
    context = basics(access, sheet) | {"form": form}
    if form.is_valid():
        try:
            event = actions.add_custom(actor_of(request), pk, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return done(request, event.text, f"{context['base']}gear/")
    return render(request, "characters/sheet/item.html", context, status=422 if form.errors else 200)


@shows_and_takes
@holding_the_table(campaign_of_character)
def item(request: HttpRequest, pk: int, row: int) -> HttpResponse:
    access, sheet = opened(request, pk, edit=True)
    owned = next((each for each in sheet.inventory if each.possession.id == row), None)
    if owned is None:
        raise Http404
    form = EditItemForm(posted(request), owned, sheet.ruleset.d20)
    half_price = (owned.item.cost or 0) // 2 if owned.item else 0
    context = basics(access, sheet) | {"form": form, "owned": owned, "half_price": half_price}
    if form.is_valid():
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        try:
            news = actions.edit(actor_of(request), pk, row, changed).text if changed else ""
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return done(request, news, f"{context['base']}gear/")
    return render(request, "characters/sheet/item.html", context, status=422 if form.errors else 200)
