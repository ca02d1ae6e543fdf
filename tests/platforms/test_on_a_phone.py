"""What each platform adds for a phone, through the real game and adapters."""

import pytest

on_line = pytest.mark.parametrize("group", ["line"], indirect=True)
on_telegram = pytest.mark.parametrize("group", ["telegram"], indirect=True)

CASTS = {
    "risus": ("/new Ann\nCook(4), Spy(3)", "/npc Ogre(9)"),
    "status": ("/new Ann\nHP 3 SP 2 Str 1", "/npc Ogre HP 9"),
}
WORDS = "with a shout"


async def set_up(group, game="risus"):
    ann, bo, gm = group.people
    await group.say(ann, f"/lang en\n{CASTS[game][0]}")
    await group.say(gm, CASTS[game][1])
    return ann, bo, gm


def draft_of(post):
    button = post.button("✍️")
    return button["copy_text"]["text"] if "copy_text" in button else button["fillInText"]


@pytest.mark.parametrize(
    ("game", "by_gm", "draft", "outcome"),
    [
        ("risus", "/fight\n/pass Ogre", "/attack Ogre Cook ", "Ann attacks Ogre"),
        ("risus", "/fight\n/attack Ann", "/defend Cook ", "Ogre attacks Ann  #1"),
        ("risus", "/tn 2 Ann", "/roll Cook ", "Success"),
        ("status", "/fight\n/pass Ogre", "/attack Ogre ", "Ann attacks Ogre"),
        ("status", "/check str 1c", "/try Str 1c ", "Success"),
    ],
)
async def test_the_likely_move_is_finished_in_ones_own_words(group, game, by_gm, draft, outcome):
    ann, _, gm = await set_up(group, game)
    assert draft_of(await group.say(gm, by_gm)) == draft

    answer = await group.say(ann, draft + WORDS)

    assert outcome in answer.text and f"💬 {WORDS}\n" in answer.text


async def test_a_draft_for_several_people_is_what_their_moves_share(group):
    _, bo, gm = await set_up(group)
    await group.say(bo, "/new Bo\nThief(3)")
    assert draft_of(await group.say(gm, "/fight")) == "/attack "
    assert draft_of(await group.say(gm, "/pass Ogre")) == "/attack Ogre "


@on_line
async def test_filling_the_text_box_is_no_move(group):
    ann, _, gm = await set_up(group)
    assert await group.tap(await group.say(gm, "/fight"), ann, "✍️") is None


@on_line
async def test_a_taps_echo_is_never_read_as_a_message(group):
    ann, *_ = await set_up(group)
    asked = await group.say(ann, "/roll")
    echo = asked.button("Spy")["displayText"]
    assert echo.endswith(" Spy")

    assert await group.say(ann, echo) is None
    assert "#1" in (await group.tap(asked, ann, "Spy")).text


@on_line
async def test_nobody_is_shown_to_have_peeked(group):
    ann, *_ = await set_up(group)
    rolled = await group.say(ann, "/secret 1d6")
    assert "displayText" not in rolled.button("Peek")
    assert "displayText" in rolled.button("Reveal")


@on_line
async def test_a_notification_shows_the_result(group):
    ann, _, gm = await set_up(group)
    await group.say(gm, "/fight")
    for line, result in {"/attack Ogre Cook": " wins!", "/sheet": "Spy(3)"}.items():
        last = (await group.say(ann, line)).payload["messages"][-1]
        assert result in last["altText"] and "/attack" not in last["altText"]


@on_telegram
@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("/new", "\n\n<code>/new Name\nDetective(4), Talker(3), Cook(3)</code>"),
        ("/npc", ":\n<code>/npc Bandit(3)</code>\n<code>/npc Bandit(2) x3</code>"),
        ("/help", "\n<code>/npc</code> — "),
        ("/help undo", "\n<code>/undo Ann</code>\n"),
    ],
)
async def test_an_example_is_copied_with_a_tap(group, typed, source):
    *_, gm = await set_up(group)
    assert source in (await group.say(gm, typed)).payload["source"]


@on_telegram
async def test_only_long_detail_is_folded(group):
    ann, *_ = await set_up(group)
    short = await group.say(ann, "/edit Hook: fears geese")
    tale = "raised by <b>geese</b> " * 8
    long = await group.say(ann, f"/edit Tale: {tale}")

    assert "blockquote" not in short.payload["source"]
    assert "<blockquote expandable>Hook: fears geese\nTale: " in long.payload["source"]
    assert tale.strip() in long.text
