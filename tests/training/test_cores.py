import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import Rules
from rollouts.game.views.grid import GRID
from training.kernels.cores import cores, on_every_core, sharing_batches
from training.policies.networks.base import Network
from training.policies.networks.vit import vit_of
from training.settings.recipes import VISION

pytestmark = pytest.mark.usefixtures("one_thread")


@pytest.mark.parametrize(("threads", "games", "parts"), [(1, 900, 1), (5, 900, 5), (10, 3, 3), (10, 1, 1)])
def test_games_are_shared_between_all_the_cores_in_order(threads, games, parts):
    torch.set_num_threads(threads)
    boards = Boards.new(Rules(6, 100), range(games))
    found = on_every_core(lambda part: part.games["random"].tolist(), boards, steps_each=1000)
    assert len(found) == parts
    assert [game for part in found for game in part] == boards.games["random"].tolist()


@pytest.mark.parametrize(("threads", "most_shards", "threads_each"), [(2, 8, 1), (3, 3, 1), (6, 2, 3)])
def test_shards_give_the_whole_batchs_outputs_and_gradients(threads, most_shards, threads_each):
    torch.manual_seed(0)
    network = Network(vit_of(VISION.vit))
    observations = torch.from_numpy(GRID.observe(Boards.new(Rules(7, 100), range(11))))

    def both_passes():
        logits = network(observations)
        return logits, torch.autograd.grad(logits.square().sum(), list(network.extractor.parameters()))

    expected = both_passes()
    torch.set_num_threads(threads)
    with sharing_batches(most_shards):
        assert (cores(), torch.get_num_threads()) == (threads, threads_each)
        with torch.inference_mode():  # which must not spoil the passes that follow
            torch.testing.assert_close(network(observations), expected[0])
        torch.testing.assert_close(both_passes(), expected, atol=1e-3, rtol=1e-4)
        with torch.no_grad():
            network.extractor.norm.bias += 1
        changed = network(observations)
    torch.testing.assert_close(changed, network(observations))
    assert torch.get_num_threads() == threads
