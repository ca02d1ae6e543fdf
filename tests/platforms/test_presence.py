"""Each platform says when a post was sent, which is not always the order in which they come."""

from luktao.store.keys import qualified
from luktao.store.protocol import Route
from luktao.table.codec import decode_table


async def test_a_command_sent_before_leaving_seats_nobody_again(group):
    fake, ann = group.fake, group.people[0]
    await group.say(ann, "/roll 1d6")
    late = fake.message(group.chat, ann, "/roll 1d6")

    await group.post(fake.left(group.chat, ann))
    await group.post(late)

    assert "#2" in fake.posts[-1].text
    platform = "line" if isinstance(ann, str) else "telegram"
    loaded = await group.store.load(Route(qualified(platform, str(group.chat))))
    assert decode_table(loaded.state).members[str(ann)].gone
