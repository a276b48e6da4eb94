"""A log as the source of a replay with no waivers, in which nearly every line is a usual one."""

from cadsl_engine.inputs import DECLINES
from cadsl_engine.log_source import LogSource
from cadsl_engine.questions import Answer, Option


class ReplaySource(LogSource):
    """It shows the rules no line ahead, so they spend nothing on why one would be out of place."""

    upcoming = None

    def ask(
        self,
        rule: str,
        required: bool,
        options: tuple[Option, ...],
        places: dict[str, int] | None = None,
    ) -> Answer | None:
        """`Match.ask`, quicker where the next line plainly takes an option, or plainly takes none.

        The plain build gives `places`: the first option for each word that has a time of its own.
        """
        entry = self.next
        if places is not None and entry is not None and not self._held:
            word = entry.word
            if word in places:
                verb, actors, given = options[index := places[word]]
                if entry.who in actors and verb.shape in entry.shapes:
                    self._take()
                    arguments = self._arguments(verb, entry)
                    self.match.perform(verb, given, arguments)
                    return index, arguments
            elif not required and word != DECLINES and word not in self.anytime_words:
                return None
        return self.match.ask(rule, required, options)
