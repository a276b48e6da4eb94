"""Counterstrike's verdicts. Each test is named for the statement of the game that it checks.

A log here is its lines joined by semicolons. In an illegal one, the last line is the fault.
"""

import pytest

from cadsl.faults import InputError
from support import verdict_of

RATES = "rate-personnel: 40; rate-very-slow: 60; rate-fast: 120; smoke-radius: 20"
RED, BLUE = "calculator initiative red", "calculator initiative blue"
NEXT_TURN = f"{RED}; red pass; {BLUE}; blue pass"
MISS = "calculator gives no-effect"

DUEL = "personnel R1 at 100,100 weapon rifles; personnel B1 at 200,100 weapon lmg"
WOOD = "terrain T1 at 200,100 radius 30 cover"
TANK = "vehicle B1 at 200,100 speed very-slow armour medium weapon at-gun he secondary mmg"
GUN = "towed R1 at 100,100 weapon at-gun"
TRUCK = "vehicle R5 at 100,100 speed fast seats 1 tows weapon mmg; personnel B1 at 200,100"
MORTAR = "personnel R1 at 100,100 weapon mortar blast 15 smoke starshell"
CALLER = "personnel R1 at 100,100 caller; support R90 calls 2 blast 30; support R91 air blast 20"
STRIKE = "support R90 air blast 20 weapon at-rocket secondary mmg; requested: R90 300,100"
ARRIVES = "calculator support R90 310,100"


def judged(log):
    lines = f"{RATES}; {log}".split("; ")
    return verdict_of("\n".join(lines), game="counterstrike"), len(lines) + 1


def facts(log, *names):
    verdict, _ = judged(log)
    assert (verdict.verdict, verdict.reason) == ("legal", None)
    return " ".join(verdict.facts[name] for name in names)


def broken(log):
    verdict, last = judged(log)
    assert (verdict.verdict, verdict.line) == ("illegal", last), verdict.reason
    return verdict.rule


class TestTheTurn:
    def test_a_base_takes_a_single_action(self):
        assert broken(f"{DUEL}; {RED}; R1 move 110,100; {RED}; R1 move 120,100") == "action"

    def test_it_acts_again_next_turn(self):
        log = f"{DUEL}; {RED}; R1 move 140,100; {NEXT_TURN}; {RED}; R1 move 180,100"
        assert facts(log, "turn", "R1.at") == "2 180,100"

    def test_one_side_passing_twice_does_not_end_the_turn(self):
        assert facts(f"{DUEL}; {RED}; red pass; {RED}; red pass", "turn") == "1"

    def test_passes_with_an_action_between_do_not_end_it(self):
        log = f"{DUEL}; {RED}; red pass; {BLUE}; B1 move 210,100; {BLUE}; blue pass"
        assert facts(log, "turn") == "1"

    def test_passes_with_only_smoke_clearing_between_do_as_a_reading(self):
        verdict, _ = judged(f"{RED}; red pass; calculator clears smoke; {BLUE}; blue pass")
        assert (verdict.facts["turn"], [each.name for each in verdict.readings]) == (
            "2",
            ["passes"],
        )

    def test_a_pass_is_instead_of_acting(self):
        assert broken(f"{DUEL}; {RED}; R1 move 110,100; red pass") == "initiative"

    def test_markers_are_picked_up_and_so_nobody_can_be_spotted(self):
        log = f"{WOOD}; {DUEL} fired moved; {NEXT_TURN}; {RED}; R1 spot B1"
        assert broken(log) == "spot"

    def test_a_scenario_may_say_how_much_one_initiative_moves(self):
        log = f"{DUEL}; personnel R2 at 9,9 platoon 2; {RED}; R1 move 110,100; R2 move 20,9"
        assert facts(f"activation: side; {log}", "R2.at") == "20,9"
        assert broken(f"activation: base; {log.replace('platoon 2', '')}") == "initiative.platoon"

    def test_nothing_follows_the_last_turn(self):
        assert broken(f"turns: 1; {DUEL}; {NEXT_TURN}; {RED}") == "scenario.end"


class TestSpotting:
    SPOTTED = f"{RED}; R1 spot B1; calculator gives spotted"

    def test_a_hidden_base_is_not_seen_even_in_the_open(self):
        assert broken(f"{DUEL} hidden; {RED}; R1 fire rifles B1") == "seen"

    def test_moving_in_the_open_shows_it(self):
        log = f"{DUEL} hidden; {BLUE}; B1 move 190,100; R1 fire rifles B1"
        assert facts(log, "B1.hidden", "R1.fired") == "no yes"

    def test_the_spotter_must_fire_on_the_base_it_spotted(self):
        log = f"{WOOD}; {DUEL} moved; personnel B2 at 150,150; {self.SPOTTED}; R1 fire rifles B2"
        assert broken(log) == "spot"

    def test_a_base_that_cannot_fire_may_not_spot(self):
        log = f"personnel R1 at 100,100; personnel B1 at 200,100 cover fired; {RED}; R1 spot B1"
        assert broken(log) == "spot"

    def test_unless_it_observes_for_indirect_fire(self):
        log = (
            f"{MORTAR}; personnel R2 at 150,150; personnel B1 at 200,100 cover fired; {RED}; "
            "R2 spot B1 for R1; calculator gives spotted; R1 shell B1 observer R2"
        )
        assert facts(log, "B1.spotted", "R1.fired") == "yes yes"

    @pytest.mark.parametrize(
        ("others", "then"),
        [
            ("personnel R2 at 100,120 weapon smg platoon 2", f"{RED}; R2 fire smg B1"),
            (
                "personnel R2 at 100,120 weapon smg; personnel B2 at 200,120 platoon 2",
                "R2 fire smg B2",
            ),
            ("personnel R2 at 100,120 weapon smg", f"{NEXT_TURN}; {RED}; R2 fire smg B1"),
        ],
    )
    def test_a_sighting_is_for_two_platoons_and_one_turn(self, others, then):
        log = f"{WOOD}; {DUEL} moved; {others}; {self.SPOTTED}; R1 fire rifles B1; {MISS}; {then}"
        assert broken(log) == "seen"

    def test_a_mortar_may_spot_for_itself(self):
        log = f"{MORTAR}; personnel B1 at 200,100 cover fired; {self.SPOTTED}"
        assert facts(f"{log}; R1 shell B1 observer R1", "R1.fired") == "yes"

    def test_a_failed_check_allows_no_fire(self):
        log = f"{WOOD}; {DUEL} moved; {RED}; R1 spot B1; calculator gives unseen; R1 fire rifles B1"
        assert broken(log) == "seen"


class TestFire:
    @pytest.mark.parametrize("armour", ["very-light", "light", "medium"])
    @pytest.mark.parametrize(
        ("weapon", "fire", "harms"),
        [
            *((arm, arm, []) for arm in ("rifles", "smg", "lmg", "mmg")),
            ("hmg", "hmg", ["very-light"]),
            ("autocannon", "autocannon", ["very-light", "light"]),
            ("at-rifle", "ap", ["very-light", "light", "medium"]),
            ("howitzer", "he", ["very-light", "light", "medium"]),
        ],
    )
    def test_what_each_fire_does_to_armour(self, weapon, fire, harms, armour):
        log = (
            f"personnel R1 at 100,100 weapon {weapon}; vehicle B1 at 200,100 armour {armour}; "
            f"{RED}; R1 fire {fire} B1; calculator gives destroyed"
        )
        if armour in harms:
            assert facts(log, "B1.destroyed") == "yes"
        else:
            assert broken(log) == "fire.armour"

    def test_rifles_can_stop_a_truck(self):
        log = f"{TRUCK} weapon rifles; {BLUE}; B1 fire rifles R5; calculator gives destroyed"
        assert facts(log, "R5.destroyed", "R5.at") == "yes 100,100"

    def test_a_base_fires_once_a_turn(self):
        assert broken(f"{DUEL}; {RED}; R1 fire rifles B1; {MISS}; R1 fire rifles B1") == "fire.once"

    def test_so_does_a_vehicle_with_only_a_machine_gun(self):
        assert broken(f"{TRUCK}; {RED}; R5 fire mmg B1; {MISS}; R5 fire mmg B1") == "fire.once"

    def test_a_gun_without_high_explosive_cannot_fire_it(self):
        assert broken(f"{GUN}; {TANK}; {RED}; R1 fire he B1") == "weapons"

    def test_a_shot_needs_its_result(self):
        assert broken(f"{DUEL}; {RED}; R1 fire rifles B1; {BLUE}") == "fire"

    def test_a_shot_has_one_result(self):
        log = f"{DUEL}; {RED}; R1 fire rifles B1; calculator gives suppressed destroyed"
        assert broken(log) == "result"

    @pytest.mark.parametrize("build", ["turretless facing 60", "turretless facing 120", "facing 0"])
    def test_thirty_degrees_either_side_or_all_round_with_a_turret(self, build):
        log = f"vehicle R1 at 100,100 weapon at-gun immobilised {build}; {TANK}; {RED}"
        assert facts(f"{log}; R1 fire ap B1", "R1.fired") == "yes"

    def test_a_pivot_before_firing_is_not_moving_fire(self):
        log = f"{GUN}; {TANK}; {RED}; R1 face 80"
        assert facts(log, "R1.moved") == "yes"
        assert facts(f"{log}; R1 fire ap B1", "R1.moving-fire", "R1.facing") == "no 80"


class TestOverwatch:
    def test_a_base_that_has_fired_cannot_react(self):
        assert broken(f"{DUEL} fired; {RED}; R1 move 110,100; B1 fire lmg R1") == "fire.once"

    def test_a_base_that_has_only_moved_can(self):
        assert facts(f"{DUEL} moved; {RED}; R1 move 110,100; B1 fire lmg R1", "B1.fired") == "yes"

    def test_it_needs_an_action_to_answer(self):
        assert broken(f"{DUEL}; {RED}; B1 fire lmg R1") == "overwatch"

    def test_it_is_at_the_base_that_acted(self):
        log = f"{DUEL}; personnel R2 at 100,150; {RED}; R2 move 110,150; B1 fire lmg R1"
        assert broken(log) == "overwatch"

    def test_a_dash_between_two_woods_can_be_caught_only_in_the_gap(self):
        log = (
            "terrain T1 at 100,100 radius 10 cover; terrain T2 at 140,100 radius 10 cover; "
            f"personnel R1 at 100,100; personnel B1 at 120,200 weapon lmg; {RED}; R1 move 140,100"
        )
        assert broken(f"{log}; B1 fire lmg R1") == "seen"
        assert facts(f"{log}; B1 fire lmg R1 at 120,100; {MISS}", "R1.at") == "140,100"

    def test_the_point_must_be_on_the_route(self):
        log = f"{DUEL}; {RED}; R1 move 120,100 120,120; B1 fire lmg R1 at 110,110"
        assert broken(log) == "overwatch.order"

    def test_a_mover_that_survives_fires_afterwards(self):
        log = f"{DUEL}; {RED}; R1 move 140,100; B1 fire lmg R1 at 120,100; {MISS}"
        assert facts(f"{log}; R1 fire rifles B1", "R1.moving-fire", "R1.at") == "yes 140,100"

    def test_a_vehicle_can_be_fired_on_as_it_loads(self):
        log = f"{TRUCK} weapon lmg; personnel R1 at 110,100; {RED}; R1 bus R5; B1 fire lmg R5"
        assert facts(f"{log}; calculator gives destroyed", "score") == "0-2"


class TestMovement:
    ROUGH = "terrain T1 at 130,100 width 20 depth 60 cost 200"
    HEAVY = "vehicle R1 at 100,100 speed very-slow"

    def test_terrain_is_paid_for_inch_by_inch(self):
        assert facts(f"{self.ROUGH}; {self.HEAVY}; {RED}; R1 move 140,100", "R1.at") == "140,100"
        assert broken(f"{self.ROUGH}; {self.HEAVY}; {RED}; R1 move 141,100") == "move.rate"

    def test_turns_cost_nothing(self):
        log = f"{self.HEAVY}; {RED}; R1 move 120,100 120,120 100,120; R1 face 45"
        assert facts(log, "R1.at", "R1.facing") == "100,120 45"

    def test_a_river_is_crossed_only_by_the_bridge(self):
        log = (
            "terrain T1 at 130,100 width 10 depth 200 impassable; "
            f"terrain T2 at 130,100 width 20 depth 10 cost 100; {self.HEAVY}; {RED}"
        )
        assert facts(f"{log}; R1 move 160,100", "R1.at") == "160,100"
        assert broken(f"{log}; R1 move 150,120") == "move.terrain"

    def test_debussing_uses_the_vehicles_movement(self):
        log = f"{TRUCK}; personnel R1 aboard R5; {RED}; R1 debus 110,100; R1 move 150,100"
        assert facts(log, "R1.at") == "150,100"
        assert broken(f"{log}; R5 move 100,120") == "transport"

    def test_so_does_limbering(self):
        log = f"{TRUCK}; towed R1 at 110,100; {RED}; R1 limber R5"
        assert broken(f"{log}; R5 move 100,120") == "transport"
        log += f"; {NEXT_TURN}; {RED}; R5 move 100,220; {NEXT_TURN}; {RED}; R1 unlimber 100,230"
        assert facts(log, "R1.at", "R1.aboard") == "100,230 none"

    def test_a_vehicles_move_is_its_passengers_action(self):
        log = f"{TRUCK}; personnel R1 aboard R5; {RED}; R5 move 100,120"
        assert facts(log, "R1.acted") == "yes"

    def test_nobody_boards_a_vehicle_that_has_moved(self):
        log = f"{TRUCK}; personnel R1 at 100,130; {RED}; R5 move 100,120; R1 bus R5"
        assert broken(log) == "transport"

    def test_or_one_that_is_full(self):
        log = f"{TRUCK}; personnel R1 aboard R5; personnel R2 at 110,100; {RED}; R2 bus R5"
        assert broken(log) == "transport"


class TestCloseAssault:
    RUSH = f"personnel R1 at 150,100; {TANK}; {RED}; R1 move 190,100"

    def test_it_can_destroy_a_tank(self):
        log = f"{self.RUSH}; R1 assault B1; calculator gives destroyed"
        assert facts(log, "B1.destroyed", "R1.destroyed") == "yes no"

    def test_it_needs_contact(self):
        assert broken(f"{self.RUSH.replace('190', '189')}; R1 assault B1") == "assault"

    def test_nobody_fails_and_lives(self):
        assert broken(f"{self.RUSH}; R1 assault B1; {MISS}") == "assault"

    def test_suppression_disrupts_it(self):
        log = f"{self.RUSH}; B1 fire mmg R1; calculator gives suppressed; R1 assault B1"
        assert broken(log) == "suppression"

    def test_it_is_not_for_infantry_in_the_open(self):
        log = f"personnel R1 at 150,100; personnel B1 at 200,100; {RED}; R1 move 190,100"
        assert broken(f"{log}; R1 assault B1") == "assault"


class TestBlast:
    SHELL = f"{RED}; R1 shell 200,100 observer R1; calculator lands 200,100"

    def test_indirect_fire_needs_an_observer_who_can_see(self):
        log = f"terrain T1 at 150,100 radius 20 screen; {MORTAR}; {RED}"
        assert broken(f"{log}; R1 shell 200,100 observer R1") == "sight"

    def test_friends_and_bases_partly_under_are_tested_and_no_others(self):
        log = (
            f"{MORTAR}; personnel R2 at 200,110; personnel B1 at 220,100; personnel B2 at 179,100; "
            f"{self.SHELL}; calculator gives B1 suppressed"
        )
        assert facts(f"{log}; calculator gives R2 destroyed", "score") == "0-1"
        assert broken(f"{log}; calculator gives B2 destroyed") == "blast"

    def test_a_base_that_stays_under_is_tested_once(self):
        log = f"{MORTAR}; personnel B1 at 200,100; {self.SHELL}; calculator gives B1 no-effect"
        log += f"; {BLUE}; B1 move 210,100; calculator gives B1 destroyed"
        assert broken(log) == "initiative"

    def test_two_markers_entered_together_are_two_tests(self):
        log = (
            f"blast: 200,100 radius 15; {MORTAR}; personnel B1 at 230,100; {self.SHELL}; {BLUE}; "
            "B1 move 200,100; calculator gives B1 suppressed"
        )
        assert broken(f"{log}; {RED}") == "blast"
        assert facts(f"{log}; calculator gives B1 destroyed", "score") == "1-0"

    def test_a_shell_on_overwatch_can_fall_in_the_movers_path(self):
        log = (
            f"{MORTAR}; personnel B1 at 240,100 cover; {BLUE}; B1 move 200,100; "
            "R1 spot B1 at 240,100 for R1; calculator gives spotted; "
            "R1 shell B1 at 240,100 observer R1; calculator lands 190,100"
        )
        assert facts(f"{log}; calculator gives B1 suppressed", "B1.at") == "210,100"

    def test_it_is_tested_again_if_it_leaves_and_comes_back(self):
        log = (
            f"{MORTAR}; personnel B1 at 210,100; {self.SHELL}; calculator gives B1 no-effect; "
            f"{BLUE}; B1 move 225,100 205,100"
        )
        assert broken(f"{log}; {RED}") == "blast"
        assert facts(f"{log}; calculator gives B1 suppressed", "B1.at") == "220,100"

    def test_the_marker_is_gone_next_turn(self):
        log = f"{MORTAR}; personnel B1 at 230,100; {self.SHELL}; {NEXT_TURN}; {BLUE}"
        assert facts(f"{log}; B1 move 200,100; {RED}", "blasts", "B1.at") == "0 200,100"


class TestSmokeAndStarshell:
    def test_one_platoons_smoke_goes_together_and_before_later_smoke(self):
        log = (
            f"{MORTAR}; personnel R2 at 100,120 weapon mortar smoke; "
            f"personnel B1 at 400,100 weapon mortar smoke; {RED}; R1 smoke 200,100; "
            "calculator lands 200,100; R2 smoke 200,200; calculator lands 200,200; "
            f"{BLUE}; B1 smoke 300,300; calculator lands 300,300; {NEXT_TURN}"
        )
        assert facts(log, "smoke") == "3"
        assert facts(f"{log}; calculator clears smoke", "smoke") == "1"
        assert broken(f"{log}; calculator clears smoke 300,300") == "smoke.clearing"

    def test_only_some_weapons_lay_smoke(self):
        assert broken(f"{DUEL}; {RED}; R1 smoke 150,100") == "weapons"

    def test_daylight_lasts_until_every_starshell_is_out(self):
        log = f"light: night; starshells: 1; {MORTAR}; {RED}; R1 starshell"
        log += "; calculator clears starshell"
        assert facts(log, "daylight") == "yes"
        assert facts(f"{log}; calculator clears starshell", "daylight") == "no"


class TestSupport:
    def test_requests_are_answered_in_order(self):
        log = f"{CALLER}; {RED}; R1 request R90 300,100; {NEXT_TURN}; {RED}; R1 request R91 300,200"
        assert broken(f"{log}; calculator support R91 300,200") == "support.arrival"
        assert facts(f"{log}; calculator support R90 320,90", "requests", "blasts") == "1 1"

    def test_the_scenario_limits_the_calls(self):
        log = f"{CALLER}; {RED}; R1 request R91 300,100; {NEXT_TURN}; {RED}; R1 request R91 300,100"
        assert broken(log) == "support"

    @pytest.mark.parametrize(
        ("weapon", "weight"),
        [("hmg", "light"), ("mmg aa", "light"), ("autocannon", "heavy"), ("aa-gun", "heavy")],
    )
    def test_what_one_base_of_anti_aircraft_fire_counts_as(self, weapon, weight):
        log = f"{STRIKE}; vehicle B1 at 400,100 weapon {weapon}; {ARRIVES}; B1 anti-aircraft"
        assert facts(log, "anti-aircraft") == weight

    def test_it_uses_the_bases_fire(self):
        log = (
            f"{STRIKE}; personnel R1 at 100,100; personnel B1 at 400,100 weapon hmg; {ARRIVES}; "
            f"B1 anti-aircraft; calculator gives cancelled; {BLUE}; B1 fire hmg R1"
        )
        assert broken(log) == "fire.once"

    def test_it_can_only_increase_the_deviation(self):
        log = f"{STRIKE}; vehicle B1 at 400,100 weapon hmg; {ARRIVES}; B1 anti-aircraft"
        assert broken(f"{log}; calculator diverts 305,100") == "anti-aircraft"

    def test_strafing_does_nothing_to_a_tank(self):
        log = f"{STRIKE}; {TANK}; {ARRIVES}; R90 fire mmg B1; calculator gives suppressed"
        assert broken(log) == "fire.armour"


class TestResults:
    def hit(self, result):
        return f"{GUN}; {TANK}; {RED}; R1 fire ap B1; calculator gives {result}"

    def test_a_suppressed_base_cannot_even_react(self):
        assert broken(f"{self.hit('suppressed')}; B1 fire he R1") == "suppression"

    def test_immobilisation_outlasts_the_turn(self):
        log = f"{self.hit('suppressed immobilised')}; {NEXT_TURN}; {BLUE}"
        assert broken(f"{log}; B1 move 210,100") == "damage"
        assert facts(f"{log}; B1 fire he R1", "B1.fired") == "yes"

    @pytest.mark.parametrize(
        ("loss", "lost", "kept"), [("primary-lost", "he", "mmg"), ("secondary-lost", "mmg", "he")]
    )
    def test_lost_armament_cannot_fire(self, loss, lost, kept):
        log = f"{self.hit(f'suppressed {loss}')}; {NEXT_TURN}; {BLUE}"
        assert broken(f"{log}; B1 fire {lost} R1") == "damage"
        assert facts(f"{log}; B1 fire {kept} R1", "B1.fired") == "yes"

    def test_damage_comes_only_with_suppression(self):
        assert broken(self.hit("immobilised")) == "damage"

    def test_a_wreck_gives_cover(self):
        log = f"personnel B2 at 212,100; {self.hit('destroyed')}; {NEXT_TURN}"
        assert facts(log, "B1.at", "B2.in-cover") == "200,100 yes"

    def test_a_wreck_blocks_sight_only_on_its_own_level(self):
        log = f"{DUEL}; vehicle B2 at 150,100 destroyed; {RED}; R1 fire rifles B1"
        assert broken(log) == "wreck"
        assert facts(f"terrain T1 at 100,100 radius 20 level 1; {log}", "R1.fired") == "yes"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (f"vehicle R1 at 9,9 speed slow; {RED}; R1 move 20,9", "rate-slow"),
        (f"vehicle R1 at 9,9; {RED}; R1 move 20,9", "needs a speed"),
        (
            f"towed R1 at 9,9 weapon mortar; {RED}; R1 shell 9,9 observer R1; calculator lands 9,9",
            "blast of R1",
        ),
        ("terrain T1 at 9,9 width 10", "a width and a depth"),
        ("terrain R1 at 9,9 radius 10", "neither side"),
        ("personnel R1", "needs a place"),
        ("personnel R1 aboard R2", "R2 is not in the position"),
        ("personnel R1 at 9,9 level 1", "describes the ground"),
        ("personnel R1 at 9,9 weapon rifles he", "none of its weapons"),
        ("vehicle R1 at 9,9 weapon mmg secondary at-gun", "heaviest"),
    ],
)
def test_a_scenario_that_is_incomplete_or_makes_no_sense_is_refused(log, cause):
    with pytest.raises(InputError, match=cause):
        judged(log)
