"""The import page: paste or choose files, review, save."""

from collections.abc import Sequence
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from characters.actions.imports import MOST_AT_ONCE, Landing, import_characters
from characters.forms.imports import OWN, DestinationForm, ImportForm
from characters.models import Character, Member, Role
from characters.rules.refusal import Refusal
from characters.transfer.character_file import CharacterFile
from characters.transfer.readers import MAX_FILE_BYTES, Reading, Refused, decode, read_each
from characters.views.replies import cleaned, go_to, shows_and_takes
from characters.views.requests import actor_of, user_id
from characters.views.transfer import review
from characters.views.transfer.review import AT_A_TIME, Answers

MOST_REASONS = 100


def _landing(form: DestinationForm, answers: Answers | None = None) -> Landing:
    seat = form.seat
    landing = partial(
        Landing, seat.campaign if seat else None, is_gm=not seat or seat.role == Role.GM, npc=form.npc
    )
    if answers is None:
        return landing()
    meanings = {(name.kind, name.name): name.suggestion for name in answers.named(review.SUGGESTED)}
    return landing(meanings=meanings, homebrew=answers.named(review.HOMEBREW))


@shows_and_takes
def import_page(request: HttpRequest) -> HttpResponse:
    members = Member.objects.filter(user_id=user_id(request), campaign__deleted_at=None)
    seats = list(members.select_related("campaign").order_by("campaign__name"))
    if "carried" in request.POST:
        return _answered(request, DestinationForm(request.POST, seats=seats))
    if request.method != "POST":
        campaign = request.GET.get("campaign")
        destination = OWN if not campaign else f"{campaign}-npc" if request.GET.get("npc") else campaign
        form = ImportForm(seats=seats, initial={"destination": destination})
        homes = (seat.campaign.get_absolute_url() for seat in seats if str(seat.campaign_id) == campaign)
        return render(request, "characters/transfer/import.html", {"form": form, "cancel": next(homes, "/")})
    form = ImportForm(request.POST, request.FILES, seats=seats)
    if form.is_valid():
        reading = _read_all(form)
        try:
            if len(reading.sources) > MOST_AT_ONCE:
                raise Refusal(f"That is more than {MOST_AT_ONCE} characters. Import fewer at a time.")
            if reading.sources:
                return _review(request, form, reading, QueryDict())
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        for reason in _reasons(reading.refused):
            form.add_error(None, reason)
    return render(request, "characters/transfer/import.html", {"form": form}, status=422)


def _reasons(refused: Sequence[Refused]) -> list[str]:
    more = len(refused) - MOST_REASONS
    return [each.reason for each in refused[:MOST_REASONS]] + [f"And {more:,} more."] * (more > 0)


def _read_all(form: ImportForm) -> Reading:
    """The characters in the paste and the files. Of those refused, only pasted text needs keeping."""
    landing, text = _landing(form), form.cleaned_data["text"]
    pasted = [("Pasted text", text.encode(), True)] * bool(text)
    uploaded = [(file.name, file.read(MAX_FILE_BYTES + 1), False) for file in form.cleaned_data["uploads"]]
    everything = Reading([], [])
    for name, content, keep in pasted + uploaded:
        with everything.setting_aside(f"{name}: ", partial(str, text * keep)):
            sources, refused = read_each(decode(content), landing.known, MOST_AT_ONCE)
            for file in sources:
                if isinstance(file, CharacterFile):
                    landing.arrival(file)
            everything.sources.extend(sources)
            everything.refused.extend(Refused(f"{name}: {each.reason}", each.text * keep) for each in refused)
        if len(everything.sources) > MOST_AT_ONCE:
            break
    return everything


def _review(request: HttpRequest, form: DestinationForm, reading: Reading, data: QueryDict) -> HttpResponse:
    sources = reading.sources
    answers = Answers(data, _landing(form), sources)
    arrivals = answers.arrivals
    if answers.named(review.KEEP) != answers.names:
        arrivals = list(map(_landing(form, answers).arrival, sources[:AT_A_TIME]))
    context = {
        "carried": review.packed(reading),
        "destination": form.cleaned_data["destination"],
        "destination_name": dict(form.fields["destination"].choices)[form.cleaned_data["destination"]],  # type: ignore[attr-defined]
        "refusals": _reasons(reading.refused),
        "names": [(str(place), name, answers.about(name)) for place, name in enumerate(answers.names)],
        "cards": [review.card(place, arrival, answers) for place, arrival in enumerate(arrivals)],
        "total": len(sources),
        "later": len(sources) - len(arrivals),
    }
    return render(request, "characters/transfer/review.html", context)


def _answered(request: HttpRequest, form: DestinationForm) -> HttpResponse:
    cleaned(form)
    reading, step = review.unpacked(request.POST["carried"]), request.POST.get("step")
    sources = reading.sources
    if step not in ("save", "save-all"):
        return _review(request, form, reading, request.POST)
    answers = Answers(request.POST, _landing(form), sources)
    count = len(sources) if step == "save-all" else AT_A_TIME
    places = [place for place in range(len(sources))[:count] if not answers.skips(place)]
    wanted, said = [sources[place] for place in places], map(answers.numbers, places)
    saved = import_characters(actor_of(request), _landing(form, answers), wanted, said) if wanted else []
    news = f"Imported {saved[0]}." if len(saved) == 1 else f"Imported {len(saved)} characters."
    if sources[count:]:
        messages.success(request, news)
        return _review(request, form, reading._replace(sources=sources[count:]), QueryDict())
    if unread := [each for each in reading.refused if each.text]:
        messages.success(request, f"{news} What could not be read is below, to mend or leave.")
        return _offer_again(request, form, unread)
    return go_to(request, _afterwards(form, saved), news)


def _offer_again(request: HttpRequest, answered: DestinationForm, unread: list[Refused]) -> HttpResponse:
    fields = {"text": "\n\n".join(each.text for each in unread), **answered.cleaned_data}
    form = ImportForm(fields, seats=list(answered.seats.values()))
    for reason in _reasons(unread):
        form.add_error(None, reason)
    return render(request, "characters/transfer/import.html", {"form": form})


def _afterwards(form: DestinationForm, saved: list[Character]) -> str:
    if len(saved) == 1:
        return saved[0].get_absolute_url()
    return form.seat.campaign.get_absolute_url() + "opponents/" * form.npc if form.seat else "/"
