"""Bots that play any game, by the tactics declared beside its rules or else at random."""

from cadsl.bots.live import next_lines
from cadsl.bots.simulation import BotMatch, Start, play_match, replays_alike

__all__ = ["BotMatch", "Start", "next_lines", "play_match", "replays_alike"]
