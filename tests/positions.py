"""A RoboCup match in a position that a test has set up."""

import numpy as np

from indoor_soccer_env import robocup
from indoor_soccer_env.robocup import Command, Mode

FAR = {"home_0": (-50, 0), "home_1": (-20, 20), "home_2": (-20, -20)}
FAR |= {"away_0": (50, 30), "away_1": (20, 30), "away_2": (30, 30)}


def kick(power, direction=0):
    return {"kind": Command.KICK, "power": power, "direction": direction}


def move(x, y):
    return {"kind": Command.MOVE, "power": x, "direction": y}


DASH, CATCH = {"kind": Command.DASH, "power": 100}, {"kind": Command.CATCH}


class Position:
    """A noise-free 3v3 match of type 0, in which home won the toss. A spot may have a heading."""

    def __init__(self, ball, velocity=(0, 0), mode=Mode.PLAY_ON, options=None, seed=0, **spots):
        usual = {"team_size": 3, "noise": False, "player_types": "default"}
        self.env = robocup.parallel_env(**usual | (options or {}))
        self.env.reset(seed=seed)
        batch = self.env.arena.arrays
        self.match, self.players = (
            batch["matches"][0],
            dict(zip(FAR, batch["players"][0], strict=True)),
        )
        self.match.mode, self.match.side, self.match.first_side, self.match.pause = mode, 0, 0, 0
        self.match.ball_x, self.match.ball_y = self.match.anchor_x, self.match.anchor_y = ball
        self.match.indirect = mode == Mode.INDIRECT_FREE_KICK
        self.match.ball_vx, self.match.ball_vy = velocity
        for name, player in self.players.items():
            player.player_x, player.player_y, player.body = (*(FAR | spots)[name], 0)[:3]

    def step(self, times=1, **actions):
        result = None
        for _ in range(times):
            result = self.env.step({name: {"kind": Command.NONE} for name in FAR} | actions)
        return result

    def until_whistle(self):
        for _ in range(120):
            if self.match.mode == Mode.PLAY_ON:
                self.step()
        return self.call

    @property
    def call(self):
        spot = round(self.match.ball_x, 3), round(self.match.ball_y, 3)
        return Mode(self.match.mode), ("home", "away")[self.match.side], spot

    def gap(self, name):
        player = self.players[name]
        return np.hypot(player.player_x - self.match.ball_x, player.player_y - self.match.ball_y)

    def spot(self, name):
        return round(self.players[name].player_x, 3), round(self.players[name].player_y, 3)

    def inputs(self, name, **actions):
        """Play a cycle, and return one player's inputs by name."""
        return dict(zip(self.env.input_names, self.step(**actions)[0][name].tolist(), strict=True))
