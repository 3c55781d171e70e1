"""Fit a user's policy to a world: from a rule, an array or a table to checked probabilities."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from tabmc.core.arrays import Floats, Ints
from tabmc.core.policies import uniform
from tabmc.errors import InputError, blamed_on
from tabmc.reading.labels import look_up, tidied
from tabmc.reading.policy import SUM_TOLERANCE, read_policy
from tabmc.reading.table import Column, Table, as_text
from tabmc.worlds.world import World, label_key

# Until a policy is complete, a row of NaN is a state that it leaves out.


def fit_policy(world: World, source: Any, role: str = "policy") -> Floats:
    """Messages name the file, or else the policy's `role`."""
    if isinstance(source, pd.DataFrame) and _has_our_labels(world, source):
        source = source.fillna(0).to_numpy()
    elif isinstance(source, pd.DataFrame):
        source = _from_table(world, _with_whole_states(world, source), role)
    elif isinstance(source, str | PathLike):
        source, role = _from_table(world, source, role), str(source)
    is_rule = callable(source) or isinstance(source, Mapping | pd.Series)
    with blamed_on(role):
        return _completed(world, (_from_rule if is_rule else _from_array)(world, source))


def _has_our_labels(world: World, frame: pd.DataFrame) -> bool:
    return [*frame.columns] == [*world.actions] and [*frame.index] == [*world.acting]


def _with_whole_states(world: World, frame: pd.DataFrame) -> pd.DataFrame:
    """Columns such as sum, dealer and usable become one."""
    if not (parts := [*world.state_parts]) or not {*parts} <= {*frame.columns}:
        return frame
    return frame.drop(columns=parts).assign(state=[*frame[parts].itertuples(False, None)])


def _from_rule(world: World, rule: Any) -> Floats:
    """The rule gives an action, or the actions' probabilities, or None to leave a state out."""
    if callable(rule):
        asked = np.setdiff1d(np.flatnonzero(world.chooses), [state for state, _ in world.seen_as])
        choices = {state: rule(world.states[state]) for state in asked.tolist()}
    else:
        choices = {world.find(state): choice for state, choice in rule.items()}
    chances, chooses = np.full(world.mdp.shape, np.nan), world.chooses
    for state, choice in choices.items():
        if not chooses[state] or as_text(choice) == "":
            continue
        chances[state] = 0
        if isinstance(choice, list | np.ndarray) and np.shape(choice) == chances[state].shape:
            choice = dict(zip(world.actions, choice, strict=True))
        try:
            for action, chance in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
                chances[state, world.find_action(action)] += float(chance)
        except (TypeError, ValueError) as error:
            raise InputError(f"{world.state_name(state)}: {error}") from None
    return chances


def _from_array(world: World, source: Any) -> Floats:
    """A row of probabilities for each state, or an action for each."""
    listed = np.asarray(source, None if isinstance(source, np.ndarray) else object)
    if listed.ndim == 0:
        raise InputError(
            "must be optimal, uniform, a function, a dict, an array, a DataFrame or a path "
            f"(found a {type(source).__name__})"
        )
    rows, columns = len(world.acting), len(world.actions)
    if len(listed) not in (rows, world.mdp.n_states) or listed.shape[1:] not in ((), (columns,)):
        raise InputError(f"has shape {listed.shape}; this world needs {rows, columns} or {(rows,)}")
    if listed.ndim == 1:
        return _from_rule(world, dict(zip(world.acting, listed, strict=False)))
    chances = np.full(world.mdp.shape, np.nan)
    try:
        chances[:rows] = listed[:rows]
    except (TypeError, ValueError):
        raise InputError("its probabilities must be numbers") from None
    return chances


def _from_table(world: World, source: Any, role: str) -> Floats:
    read = read_policy(source, world.action_names, role)
    actions = _positions(read.table, "action", read.actions, world.actions, world.find_action)
    states: Any = world.chooses
    if "state" in read.table:
        states = _positions(read.table, "state", read.states, world.states, world.find)
    chances = np.full(world.mdp.shape, np.nan)
    chances[states] = 0
    chances[np.ix_(states, actions)] = read.chances.toarray()
    return chances


def _positions(
    table: Table, role: str, column: Column, labels: Sequence[Any], find: Callable[[str], int]
) -> Ints:
    """Labels are matched as in logs. `find` knows other names, or else says what is wrong."""
    found = look_up(table, role, column, [tidied(label_key(x)) for x in labels], "the world")
    for code in np.flatnonzero(found < 0):
        try:
            found[code] = find(column.texts[code])
        except InputError as error:
            raise table.error(int(np.argmax(column.codes == code)), str(error)) from None
    for code in np.flatnonzero(pd.Index(found).duplicated())[:1]:
        row = int(np.argmax(column.codes == code))
        raise table.error(row, f"{table.cell(role, row)} is already listed by another name")
    return found


def _completed(world: World, chances: Floats) -> Floats:
    mdp = world.mdp
    for state, other in world.seen_as:
        if np.isnan(chances[state]).all():
            chances[state] = chances[other]
    is_blank = np.isnan(chances).all(axis=1) | (~mdp.reachable & (chances == 0).all(axis=1))
    omitted = is_blank | ~world.chooses
    for state in np.flatnonzero(omitted & mdp.reachable & (mdp.allowed.sum(axis=1) > 1))[:1]:
        raise InputError(f"no action is given for {world.state_name(state)}")
    chances[omitted] = uniform(mdp.allowed)[omitted]
    for faults, cause in (
        (~((chances >= 0) & (chances <= 1 + SUM_TOLERANCE)), "which is not from 0 to 1"),
        ((chances > 0) & ~mdp.allowed, "but the state has no such action"),
    ):
        for state, action in np.argwhere(faults)[:1]:
            pair = world.pair_name(state, action)
            raise InputError(f"{pair}: the probability is {chances[state, action]:g}, {cause}")
    totals = chances.sum(axis=1)
    for state in np.flatnonzero(abs(totals - 1) > SUM_TOLERANCE)[:1]:
        whose = world.state_name(state)
        raise InputError(f"the probabilities of {whose} sum to {totals[state]:g}, not 1")
    return chances / totals.round(12)[:, None]  # so that an exact row keeps its last bits
