from html.parser import HTMLParser
from statistics import mean

import pytest

from luktao.table import limits
from tests.post.campaigns import GAMES, everything_stored, exported, file_in, start_a_fight
from tests.support.bare import BareTable

MARKUP = "<script>alert(1)</script><img src=x onerror=y>\"'&amp;{{7*7}}"


class Page(HTMLParser):
    def __init__(self, table):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(file_in(table.say("reader", "/story")).decode().partition("</style>")[2])
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts += [text.strip()] if text.strip() else []


@pytest.fixture
def recording(table):
    table.say("gm", "/lang en\n/gm\n/story start")
    return table


def test_the_page_has_chapters_scenes_posts_and_rolls_in_order(recording):
    table = recording
    table.say("gm", "/settings zone Tokyo")
    table.say("gm", "Once upon a time.")
    table.say("gm", "/episode The Docks")
    table.go_to(topic="7", title="Harbour")
    table.wait(86400)
    table.dice.chosen += [3, 4]
    table.say("ann", "I leap.\n/roll 2d6 over the gap")
    assert Page(table).texts[3:-1] == [
        *("Chapter 1", "The Docks", "Prologue", "Monday, January 5, 2026", "Main scene"),
        *("gm", "GM", "2:00\u202fPM", "Once upon a time."),
        *("Chapter 1", "The Docks", "Tuesday, January 6, 2026", "Harbour"),
        *("ann", "2:00\u202fPM", "I leap.", "🎲 ann  #1", "💬 over the gap", "2d6 → 3 4 = 7"),
    ]


def test_markup_stays_text_wherever_it_is_typed(recording):
    table = recording
    table.display_names["ann"] = MARKUP
    table.go_to(group=MARKUP, topic="7", title=MARKUP)
    table.say("gm", f"/lang en\n/gm\n/story start\n/episode {MARKUP}")
    table.say("ann", f"{MARKUP}\n/roll 1d6 {MARKUP}")
    page = Page(table)
    assert page.text.count(MARKUP) == 5
    assert not {tag for tag, _ in page.tags} & {"script", "img"}
    assert {name for _, found in page.tags for name in found} <= {"class", "id", "dir"}


def test_only_what_the_group_says_while_recording_is_stored(table):
    table.say("gm", "/lang en\n/gm")
    table.say("ann", "said before")
    table.say("gm", "/story start")
    table.say("ann", "/หนี")
    table.say("ann", "2d6")
    table.say("ann", "I swing [[1d6]] wildly")
    table.say_in_private("ann", "said in private")
    table.say("gm", "/story stop")
    table.say("ann", "said after")
    assert "said" not in everything_stored(table)
    texts = Page(table).texts
    assert {"/หนี", "I swing [[1d6]] wildly"} <= set(texts)
    assert "2d6" not in texts


def test_an_edit_changes_the_post_and_rolls_nothing(recording):
    table = recording
    table.dice.chosen += [1]
    table.say("ann", "I stumble.\n/roll 1d6 first try")
    for number in range(230):
        table.say("bo", f"post {number}")
    table.say("gm", "/story stop")
    answer = table.edit("ann", "I soar.\n/roll 1d6+99 second try")
    assert not answer.replies + answer.dice
    text = Page(table).text
    assert text.index("I soar.") < text.index("first try\n1d6 → 1 = 1") < text.index("post 229")
    assert "stumble" not in everything_stored(table)
    assert len(table.log("story")) == 232


@pytest.mark.parametrize("recording", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_what_is_undone_leaves_no_trace(table, game, recording):
    start_a_fight(table.say, game)
    before = Page(table).text
    table.say("ann", GAMES[game].fight_roll)
    table.say("gm", "/item Kit lamp\n/say Guard: Wrong way!")
    assert "lamp" in Page(table).text
    table.say("gm", "/undo\n/undo\n/undo" if recording else "/story stop\n/undo\n/undo\n/undo")
    assert Page(table).text == before


@pytest.mark.parametrize(
    ("post", "kept"),
    [
        ("I run. (ooc back at 5 (maybe)) I jump.", "I run. I jump."),
        ("((sorry, busy week))", ""),
        ("I nod ((brb)) and wait.\n((never closed", "I nod and wait."),
        ("(OOC) who has the map?\nI light the lamp.", "I light the lamp."),
        ("I wave. [ooc: hi all]\nooc: see you", "I wave."),
        ("(นอกเรื่อง) พรุ่งนี้ไม่ว่างนะ", ""),
        ("เปี๊ยกวิ่งหนี\nพรุ่งนี้ไม่ว่างนะ (นอกเรื่อง)", "เปี๊ยกวิ่งหนี"),
        ("เปี๊ยกยิ้ม (นอกเรื่อง) หิวข้าว", "เปี๊ยกยิ้ม"),
        ("เปี๊ยกยิ้ม(นอกเรื่องนิด ใครเห็นแมวบ้าง)แล้วเดินไป", "เปี๊ยกยิ้มแล้วเดินไป"),
        ("อย่าพานอกเรื่อง: เขาว่า (เบาๆ) :(( (oochie)", None),
        ("((a) or (b)), she said", None),
        ("I hit for [[((1d1+1)*(2))]] damage", None),
        ("//sighs", None),
        ("/roll 1d0", ""),
        ("/attack Nobody", ""),
        ("/rank@otherbot", ""),
        ("I swing.\n/attack Nobody\n/ทอย2d6", "I swing."),
        ("/พูดเสียงสั่น\nแล้วถอยไป\n/history", "/พูดเสียงสั่น\nแล้วถอยไป"),
    ],
)
def test_asides_and_failed_commands_stay_out(recording, post, kept):
    recording.say("ann", post)
    posts = [each["facts"][0][1] for each in exported(recording)["story"] if "rolls" not in each]
    assert posts == list(filter(None, [post if kept is None else kept]))


def test_an_aside_stays_out_of_a_rolls_label_and_of_an_edit(recording):
    table = recording
    table.say("ann", "/roll 1d6 leaps (ooc wish me luck)")
    table.say("ann", "Who has my charger?")
    table.edit("ann", "((Who has my charger?))")
    table.say("ann", "/new")
    table.say("ann", "Somchai\nDetective(4), Cook(3)")
    text = Page(table).text
    assert "leaps" in text and "Somchai is ready" in text
    assert [each for each in ("luck", "charger", "Cook") if each in text] == []


def test_a_post_that_opens_a_check_is_kept_whole(recording):
    recording.say("gm", post := "The roof of the warehouse groans, and then gives way [TN 10]")
    assert post in Page(recording).texts


def test_brackets_by_the_thousand_are_still_a_post(recording):
    for post in ("(" * 5000, "(( " * 1500, "(ooc" + "(a)" * 1500, "[ooc" * 1200):
        recording.say("ann", f"I wait. {post}")
    assert Page(recording).text.count("I wait.") == 4


@pytest.mark.parametrize("game", GAMES)
def test_a_year_of_eight_people_fighting_and_posting_seven_times_a_day_fits(game):
    """Each message is 300 Thai characters and a move in a fight, whose entries are the largest."""
    table, people = BareTable(), [f"U{seat:032}" for seat in range(8)]
    table.say(people[0], "/gm\n/story start")
    for letter, person in zip("กขคงจฉช", people[1:], strict=True):
        table.say(person, GAMES[game].sheet.format(name=f"สมชาย{letter}"))
    for letter in "กขค":
        table.say(people[0], GAMES[game].npc.format(name=f"โจร{letter} x4", trait="มีด"))
        table.say(people[0], "/heal all\n/fight")
        for person in people * 10:
            own_moves = [each for each in table.buttons if "GM เล่นแทน" not in each.label]
            for button in (each for each in own_moves[-6:] if each.data):
                table.press(person, button)
        table.say(people[0], "/end")
    table.say(people[1], "ก" * 300)
    *moves, post = map(len, table.logs["story"])
    messages = 8 * 7 * 365
    assert len(moves) > 50
    assert messages * (post + mean(moves)) < limits.GROUP.story
    assert messages * mean(map(len, table.logs["journal"])) < limits.GROUP.logs["journal"]


def test_a_full_story_warns_once_then_stops_and_loses_nothing(recording):
    table, said = recording, []
    while not said or "reached" not in said[-1]:
        said += [reply.text for reply in table.say("ann", "x" * 90_000).replies]
    assert len(said) == 2
    assert "near its limit" in said[0]
    posts = len(table.log("story"))
    table.say("ann", "one more")
    assert "reached" in table.say("gm", "/story start").text
    assert len(table.log("story")) == posts > limits.GROUP.story // 90_200
