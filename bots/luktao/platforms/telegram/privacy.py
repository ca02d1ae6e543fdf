"""Notes whether privacy mode lets a Thai command through, which Telegram does not document."""

from luktao.chat.events import Place
from luktao.platforms.log_once import LogOnce
from luktao.platforms.telegram.platform import TelegramPlatform
from luktao.platforms.telegram.updates import Message, User

THAI_COMMAND = "A Thai command reached the bot in a group, with Telegram's privacy mode on."
MOST_CHATS_ASKED = 100


class PrivacyWatch:
    def __init__(self, telegram: TelegramPlatform, me: User) -> None:
        self._telegram, self._me = telegram, me
        self._logged = LogOnce()
        self._asked: set[str] = set()

    async def observe(self, message: Message, place: Place) -> None:
        """An admin hears everything, and any bot hears a reply to it, so those prove nothing."""
        if self._me.can_read_all_group_messages or THAI_COMMAND in self._logged or place.private:
            return
        text, quoted = message.text, message.reply_to_message
        is_a_reply = quoted and quoted.sender and quoted.sender.id == self._me.id
        if not (text[:1] == "/" and "ก" <= text[1:2] <= "๛") or "@" in text or is_a_reply:
            return
        if place.chat not in self._asked and len(self._asked) < MOST_CHATS_ASKED:
            self._asked.add(place.chat)
            if await self._telegram.status(place, str(self._me.id)) in ("member", "restricted"):
                self._logged.note(THAI_COMMAND)
