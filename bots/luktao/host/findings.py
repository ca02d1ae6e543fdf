"""What `luktao doctor` and `luktao setup` tell the host."""

from collections.abc import AsyncIterator
from typing import Literal

import click

from luktao.chat.platform import SendFailed, TokenRefused

Finding = tuple[Literal["ok", "warning", "failed", "next"], str]
Findings = AsyncIterator[Finding]

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "next": "cyan"}


async def unless_a_call_fails(platform: str, if_refused: str, findings: Findings) -> Findings:
    """Passes the findings on. If a call to the platform fails, that is the last finding."""
    try:
        async for finding in findings:
            yield finding
    except TokenRefused:
        yield "failed", if_refused
    except SendFailed as failure:
        advice = "Check the network, and try again."
        yield "failed", f"A call to {platform} failed ({failure}). {advice}"


async def report(findings: Findings) -> bool:
    """Print each as it comes, and the next steps last. Says whether none has failed."""
    is_sound, steps = True, []
    async for finding in findings:
        is_sound &= finding[0] != "failed"
        if finding[0] == "next":
            steps.append(finding)
        else:
            show(finding)
    for step in steps:
        show(step)
    return is_sound


def show(finding: Finding) -> None:
    verdict, text = finding
    click.echo(f"{click.style(f'{verdict:8}', _COLOURS[verdict])} {text}")
