"""The `torus` rules as tensor operations on the integer grid, in which a body counts down.

The idea is from Elias Fyksen's "Writing Snake in 12 Lines of PyTorch". The article searches each
grid for its head. This keeps the heads beside the grids, which is faster.
"""

import torch
from torch import Tensor

RIGHT = 1
FIRST_POSE, FIRST_LENGTH = 4 * 1 + RIGHT, 2


def next_poses(side: int) -> Tensor:
    """A pose is 4 * cell + heading. Entry 3 * pose + action is the pose that follows."""
    poses = []
    for pose in range(4 * side * side):
        row, column = divmod(pose // 4, side)
        for turn in (-1, 0, 1):
            heading = (pose + turn) % 4
            down, across = (-1, 0, 1, 0)[heading], (0, 1, 0, -1)[heading]
            poses.append(4 * ((row + down) % side * side + (column + across) % side) + heading)
    return torch.tensor(poses)


class TorchGrid:
    def __init__(self, side: int, games: int) -> None:
        self.area = side * side
        self.grids = torch.empty(games, self.area, dtype=torch.int8 if side < 12 else torch.int16)
        self.ageing = torch.empty_like(self.grids)
        self.next_poses = next_poses(side)
        self.poses = torch.empty(games, dtype=torch.int64)
        self.lengths = self.grids.new_empty(games)
        self.restart(torch.arange(games))

    def restart(self, games: Tensor) -> None:
        boards = self.grids.new_zeros(len(games), self.area)
        boards[:, 0], boards[:, 1] = 1, 2
        boards.scatter_(1, torch.randint(FIRST_LENGTH, self.area, (len(games), 1)), -1)
        self.grids.index_copy_(0, games, boards)
        self.poses.index_fill_(0, games, FIRST_POSE)
        self.lengths.index_fill_(0, games, FIRST_LENGTH)

    def step(self, actions: Tensor) -> tuple[Tensor, Tensor]:
        """Returns which games ate, and which ended and so started again."""
        self.poses = self.next_poses.index_select(0, actions.add(self.poses, alpha=3))
        heads = (self.poses >> 2)[:, None]
        met = self.grids.gather(1, heads).squeeze(1)
        fed = met < 0
        self.lengths += fed

        # Few snakes eat, so it is quickest to age them all and then put those few back.
        growers = fed.nonzero().squeeze(1)
        boards = self.grids.index_select(0, growers)
        torch.clamp(self.grids, min=0, max=1, out=self.ageing)
        self.grids.sub_(self.ageing)
        lots = torch.rand(boards.shape).masked_fill_(boards != 0, -1)
        self.grids.index_copy_(0, growers, boards.scatter_(1, lots.argmax(1, keepdim=True), -1))
        self.grids.scatter_(1, heads, self.lengths[:, None])

        ended = (met > 0) | (self.lengths == self.area)
        self.restart(ended.nonzero().squeeze(1))
        return fed, ended
