"""Whatever goes in, what comes out is a character that can be stored or a refusal with a reason."""

import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.actions.imports import Landing, vetted
from characters.rules.choices import Active, Adjustment, FixedAttack, Purchase
from characters.rules.refusal import Refusal
from characters.transfer import stat_lines
from characters.transfer.character_file import CharacterFile
from characters.transfer.readers import MAX_CHARACTERS, MAX_FILE_BYTES, MAX_TEXT_LENGTH, decode, read
from tests.building import hero
from tests.characters.transfer.samples import BOOK, FOUNDRY, OUTLINE, SWSE, WIKI, drafts

EXAMPLES = settings(max_examples=150)
WORDS = sorted(
    set(re.findall(r"\w+|\W", BOOK + WIKI + "(((]]]/§¶ 0 99 999999999999 x3 level 3rd degree Con- ² ٣ ß"))
)
DATAPAD = CharacterFile(
    hero(
        "scout 2", has="dodge", gear="knife", picks=[(1, "talent", "evasion")], spent=(("surge", 1),)
    )._replace(
        purchases=(Purchase("strike", "damage"),),
        adjustments=(Adjustment("will", 2),),
        fixed_attacks=(FixedAttack("Bite", 1, "1d4"),),
    ),
    "saga-d6",
    {"credits": 5},
).as_json()
DATAPAD["character"]["play"]["actives"] = [Active("flanking")._asdict()]
DATAPAD["homebrew"] = {
    "feature": [{"slug": "dodge", "name": "Dodge", "effects": [{"target": "will", "amount": 1}]}]
}
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-5, 50)
    | st.integers()
    | st.floats()
    | st.sampled_from(WORDS)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["0", "name", "id"]), inner),
    max_leaves=4,
)


def imports_or_is_refused(text):
    landing = Landing(npc=True)
    try:
        for source in read(text, landing.known):
            arrival = landing.arrival(source)
            vetted(arrival.settled({}))
            assert arrival.sheet.numbers
            assert stat_lines.plain_text(arrival.sheet)
    except Refusal as refusal:
        assert 10 < len(str(refusal)) < 1000


@EXAMPLES
@given(st.sampled_from([BOOK, WIKI]), st.data())
def test_a_damaged_stat_block(packs, text, data):
    for _ in range(data.draw(st.integers(1, 6))):
        start = data.draw(st.integers(0, 90) | st.integers(0, len(text)))
        patch = data.draw(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join) | st.text(max_size=5))
        text = text[:start] + patch + text[start + data.draw(st.integers(0, 12)) :]
    imports_or_is_refused(text)


@EXAMPLES
@given(
    st.lists(st.sampled_from(WORDS), max_size=30),
    st.sampled_from(["", "Feats", "Skills", "Possessions", "Melee"]),
)
def test_the_words_of_a_stat_block_in_any_order(packs, words, label):
    jumble = " ".join(words)
    imports_or_is_refused(f"{BOOK}\n{label}: {jumble}" if label else jumble + BOOK.partition("soldier 2")[2])


def places(value):
    """Every container in a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@pytest.mark.parametrize(
    "document", [OUTLINE, SWSE, FOUNDRY, DATAPAD], ids=["outline", "swse", "foundry", "datapad"]
)
@EXAMPLES
@given(data=st.data())
def test_a_json_file_with_junk_in_any_field(packs, document, data):
    document = copy.deepcopy(document)
    found = places(document)
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    container[key] = data.draw(JUNK)
    imports_or_is_refused(json.dumps(document))


def test_input_past_the_limits_is_refused_unread():
    with pytest.raises(Refusal, match="at most 10 MB"):
        decode(b" " * (MAX_FILE_BYTES + 1))
    for text in (
        "(" * (MAX_TEXT_LENGTH + 1),
        "Str 1 Dex\n" * (MAX_CHARACTERS + 1),
        "{}\n" * (MAX_CHARACTERS + 1),
    ):
        with pytest.raises(Refusal, match="Import fewer"):
            drafts(text)
