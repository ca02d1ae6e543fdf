"""The outbox, on both stores."""

from luktao.store.protocol import (
    LEASE_SECONDS,
    MOST_WAITING,
    OVERFLOW,
    Commit,
    NewMail,
    Receipt,
    Route,
)

NOW = 1_800_000_000.25
EXPIRED = NOW + LEASE_SECONDS


async def post(store, *entries, token=b"", lease="mine", now=NOW, chat="p:g"):
    posts = [NewMail(chat, list(entries), token)]
    leased = await store.commit(Commit(now=now, posts=posts, lease=lease))
    return leased[0] if leased else None


async def settle(store, mail, **receipt):
    return await store.settle_mail(mail, Receipt(**receipt), f"{mail.lease}+", NOW)


async def test_the_lease_holder_gets_what_others_post(store):
    mail = await post(store, b"1")
    assert await post(store, b"2", lease="theirs") is None
    assert await post(store, b"elsewhere", chat="p:other")

    mail = await settle(store, mail, entries_done=1)
    assert mail.entries == [b"2"]
    assert await settle(store, mail, entries_done=1) is None

    assert not (await store.load(Route("p:g"))).mail_waiting
    assert (await post(store, b"3", lease="theirs")).entries == [b"3"]


async def test_settling_twice_strikes_off_once(store):
    mail = await post(store, b"1", b"2")
    await settle(store, mail, entries_done=1)
    assert await settle(store, mail, entries_done=1) is None
    [taken] = await store.claim_mail("p", "next", EXPIRED, 9)
    assert taken.entries == [b"2"]


async def test_a_lease_passes_on_when_it_is_not_renewed(store):
    mail = await post(store, b"1")
    assert await store.claim_mail("p", "theirs", EXPIRED - 1, 9) == []
    await store.renew_mail(mail, NOW + 1)
    assert await store.claim_mail("p", "theirs", EXPIRED, 9) == []
    assert await store.claim_mail("another platform", "theirs", EXPIRED + 1, 9) == []

    [taken] = await store.claim_mail("p", "theirs", EXPIRED + 1, 9)

    assert taken.entries == [b"1"]
    await settle(store, mail, entries_done=1)
    assert (await store.load(Route("p:g"))).mail_waiting


async def test_a_pause_holds_for_everyone(store):
    assert await settle(store, await post(store, b"1"), resume_at=NOW + 30, memo=b"m") is None
    assert await post(store, b"2", now=NOW + 29) is None
    [mail] = await store.claim_mail("p", "next", NOW + 30, 9)
    assert (mail.entries, mail.memo) == ([b"1", b"2"], b"m")


async def test_the_memo_outlives_the_replies(store):
    await settle(store, await post(store, b"1"), entries_done=1, memo=b"m")
    assert (await post(store, b"2")).memo == b"m"


async def test_replies_wait_for_a_token(store):
    assert await post(store, token=b"unneeded") is None
    mail = await post(store, b"1", token=b"spent")
    assert mail.tokens == [b"spent"]
    assert await settle(store, mail, tokens_done=1, needs_token=True) is None
    assert await store.claim_mail("p", "next", EXPIRED, 9) == []

    mail = await post(store, token=b"fresh")

    assert (mail.entries, mail.tokens) == ([b"1"], [b"fresh"])


async def test_a_token_that_comes_during_a_send_is_not_missed(store):
    mail = await post(store, b"1")
    await post(store, token=b"fresh")
    assert (await settle(store, mail, needs_token=True)).tokens == [b"fresh"]


async def test_one_marked_entry_stands_for_the_overflow(store):
    mail = await post(store, *[b"x"] * MOST_WAITING, b"over", b"lost")
    assert mail.entries[MOST_WAITING - 1 :] == [b"x", OVERFLOW + b"over"]


async def test_dropping_ends_the_lease(store):
    mail = await post(store, b"1")
    await store.drop_mail("p:g")
    await post(store, b"2", lease="next")
    await settle(store, mail, entries_done=1)
    [left] = await store.claim_mail("p", "last", EXPIRED, 9)
    assert left.entries == [b"2"]
