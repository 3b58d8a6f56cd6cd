"""What the PettingZoo environments of both games share. It needs the extra `rl`."""

from abc import ABC, abstractmethod
from copy import deepcopy
from typing import Any

import numpy
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from gomoku_fast._runtime.checks import brief, whole_number


class TwoPlayerEnv(AECEnv, ABC):  # type: ignore[misc]
    """A game without chance. At its end the winner gets 1 and the loser -1; a draw gives 0."""

    def __init__(self, name: str, view: spaces.Box, actions: int, render_mode: str | None) -> None:
        modes = ["ansi", "human"]
        if render_mode not in (None, *modes):
            raise ValueError(
                f"render_mode must be one of {modes} or None, not {brief(render_mode)}"
            )
        self.metadata = {"name": name, "render_modes": modes, "is_parallelizable": False}
        self.render_mode, self._actions = render_mode, actions
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        mask = spaces.Box(0, 1, (actions,), numpy.int8)
        self.observation_spaces = {
            agent: deepcopy(spaces.Dict(observation=view, action_mask=mask))
            for agent in self.possible_agents
        }
        self.reset()

    @abstractmethod
    def _restart(self) -> None:
        """Go back to the start position."""

    @abstractmethod
    def _play(self, action: int) -> None:
        """Make the move that an action stands for."""

    @abstractmethod
    def _status(self) -> tuple[int, bool, int | None]:
        """The player to move, whether the game is over, and the player who has won."""

    @abstractmethod
    def _view(self, player: int) -> NDArray[Any]:
        """The position from one player's side."""

    @abstractmethod
    def _mask(self) -> NDArray[numpy.int8]:
        """1 for each action that is legal for the player to move."""

    @abstractmethod
    def _drawing(self) -> str:
        """The position as text."""

    def observation_space(self, agent: str) -> spaces.Dict:
        """An `observation` and an `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The numbers of all actions, legal or not."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game. Nothing in it is random, so the seed changes nothing."""
        self._restart()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._status()[0]]

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What an agent sees. Only the agent to move has legal actions."""
        player = self.possible_agents.index(agent)
        mask = self._mask() if player == self._status()[0] else numpy.zeros(self._actions, "int8")
        return {"observation": self._view(player), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Make a move. An illegal one raises a ValueError and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._play(whole_number("action", action, 0, self._actions - 1))
        turn, is_over, winner = self._status()
        self.agent_selection = self.possible_agents[turn]
        if is_over:
            self.terminations = dict.fromkeys(self.agents, True)
        if winner is not None:
            self.rewards = {a: 1 if n == winner else -1 for n, a in enumerate(self.agents)}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The position as text, which the render mode "ansi" returns and "human" prints."""
        if self.render_mode == "human":
            print(self._drawing(), end="\n\n")
        return self._drawing() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
