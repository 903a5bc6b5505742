import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import grabcat
from grabcat.clustering.elbow import runs_up_to
from grabcat.clustering.hac import LINKAGES
from grabcat.imaging.photo import Photo
from grabcat.lab.climbs import climb_of
from grabcat.lab.inputs import LabInput, named_input
from grabcat.lab.k_scan import scan_k, silhouette_sample
from grabcat.lab.merges import measured_pairs, merges_of
from grabcat.lab.mixtures import mixture_steps
from grabcat.lab.points import MOST_POINTS, picture_points
from grabcat.lab.results import result_of
from grabcat.lab.runs import SEEDS, differences, run_steps, seed_spread
from grabcat.lab.setup import Setup
from grabcat.runtime.cache import Cache
from tests.pictures import noise, same_partition

CACHE = Cache()


def subject_of(**settings):
    return named_input(Setup(**settings), CACHE, "visitor")


def run(**settings):
    return run_steps(subject_of(**settings), Setup(**settings))


def label_map(**settings):
    data = subject_of(**settings).data
    return run(**settings).labels[-1][data.members].reshape(data.size.shape)


@pytest.mark.parametrize("position", [0, 1])
def test_the_worst_picture_still_gives_few_points(position):
    data = picture_points(noise(600, 600), position=position)
    assert 1000 < len(data.points) <= MOST_POINTS
    assert data.weights.sum() == 600 * 600


def test_j_is_that_of_the_pixels_although_they_are_grouped():
    pixels = noise(150, 200)
    lab_input = LabInput.of_photo("noise", Photo.of(pixels))
    history = run_steps(lab_input, Setup())
    shown = history.centers[-1][history.labels[-1][lab_input.data.members]]
    assert lab_input.data.scatter > 0
    assert history.inertia[-1] == pytest.approx(((pixels.reshape(-1, 3) - shown) ** 2).sum())


def test_the_opening_run_is_plain_kmeans_on_the_pixels():
    history, pixels = run(), subject_of().picture.pixels
    expected = grabcat.kmeans(pixels.reshape(-1, 3), Setup().k, init=history.centers[0])
    assert np.array_equal(label_map().ravel(), expected.labels)
    assert history.iterations == expected.iterations


def test_the_opening_scene_has_several_clearly_different_minima():
    spread = seed_spread(subject_of(), Setup().k)
    random = np.array(spread["random"])
    assert random.tolist() == [run(seed=seed).inertia[-1] for seed in SEEDS]
    assert (np.diff(np.sort(random)) > 0.03 * random.min()).sum() >= 3
    assert (random < 0.95 * run().inertia[-1]).mean() > 0.5
    assert np.median(spread["k-means++"]) < 0.8 * np.median(random)


def test_runs_that_find_the_same_clusters_number_them_alike():
    blobs = {"input": "blobs", "k": 4, "init": "farthest"}
    assert len({run(**blobs, seed=seed).labels[-1].tobytes() for seed in range(8)}) == 1
    assert not differences(subject_of(**blobs), Setup(**blobs), Setup(**blobs, seed=5)).any()


def test_own_centres_come_first_and_the_seed_draws_the_rest():
    start = run(k=3, init="own", centers="1_2_3_200_100_0").centers[0]
    assert start.tolist()[:2] == [[1, 2, 3], [200, 100, 0]]
    assert start[2].tolist() in subject_of().data.points.tolist()


def test_the_trap_in_the_lesson_is_a_local_minimum():
    blobs = {"input": "blobs", "k": 4}
    trapped = run(**blobs, init="own", centers="85_100_185_50_235_150_260_140")
    assert trapped.inertia[-1] > 3 * run(**blobs, init="farthest").inertia[-1]


def test_the_lesson_scenes_make_their_points():
    apple = label_map(input="apple", k=2)
    assert apple[220, 250] == apple[300, 380] != apple[10, 10] == apple[390, 590]
    wall = label_map(input="lamplight", k=2)
    assert wall[10, 10] != wall[390, 590] == wall[240, 300]
    twins = {"input": "twins", "k": 4, "init": "k-means++"}
    by_colour, with_position = label_map(**twins), label_map(**twins, position=True)
    assert by_colour[200, 138] == by_colour[200, 462]
    assert len({*with_position[200, [138, 462]], with_position[10, 138]}) == 3


@pytest.mark.parametrize(("name", "first"), [("rings", 170), ("moons", 120)])
def test_single_linkage_parts_what_kmeans_cannot(name, first):
    truth = np.arange(240) < first
    assert same_partition(merges_of(subject_of(input=name), "single").cut(2), truth)
    assert not same_partition(run(input=name, k=2).labels[-1], truth)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("name", ["uneven", "twins"])
def test_the_replayed_merges_are_the_cuts_of_the_tree(name, linkage):
    lab_input = subject_of(input=name)
    data, merges = lab_input.data, merges_of(lab_input, linkage)
    members = data.points[data.members]
    tree = grabcat.hac(members, linkage)
    for k in (1, 2, 7, 200):
        labels = merges.cut(k)[data.members]
        assert labels.max() == k - 1
        assert same_partition(labels, tree.cut(k))
    labels = merges.cut(7)[data.members]
    inertia = sum(members[labels == j].var(axis=0).sum() * (labels == j).sum() for j in range(7))
    assert merges.inertia[6] == pytest.approx(inertia)
    assert merges.merged[1] == pytest.approx(members.mean(axis=0))


def test_both_plots_suggest_four_for_four_blobs():
    scan = scan_k(subject_of(input="blobs"))
    assert (scan.elbow, scan.best_silhouette) == (4, 4)


def test_the_silhouettes_are_those_of_scikit_learn_on_the_same_sample():
    lab_input = subject_of()
    data, sample = lab_input.data, silhouette_sample(lab_input.data)
    _, *runs = runs_up_to(data.points, data.weights, 16, 300)
    expected = [silhouette_score(data.points[sample], run.labels[sample]) for _, run in runs]
    assert list(scan_k(lab_input).silhouettes.values()) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["scene", "coffee", "moons"])
def test_each_dot_of_the_elbow_plot_opens_the_run_that_it_plots(name):
    for k, plotted in scan_k(subject_of(input=name)).inertias.items():
        assert run(input=name, k=k, init="elbow").inertia[-1] == pytest.approx(plotted)


@pytest.mark.parametrize(("linkage", "which"), [("single", 0), ("complete", 1)])
def test_the_drawn_line_is_as_long_as_the_merge_is_high(linkage, which):
    lab_input = subject_of(input="dozen")
    merges = merges_of(lab_input, linkage)
    ends = lab_input.data.points[measured_pairs(lab_input.data, merges)[1:, which]]
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) == pytest.approx(merges.heights[1:])


def test_no_other_linkage_parts_the_rings():
    for linkage in set(LINKAGES) - {"single"}:
        labels = merges_of(subject_of(input="rings"), linkage).cut(2)
        assert not same_partition(labels, np.arange(240) < 170)


def cluster_sizes(**settings):
    lab_input = subject_of(**settings)
    labels = result_of(lab_input, Setup(**settings)).labels
    return sorted(np.bincount(labels, lab_input.data.weights))


def test_only_the_mixture_keeps_the_large_group_whole():
    uneven = {"input": "uneven", "k": 3, "seed": 4}
    assert cluster_sizes(**uneven, method="gaussian_mixture")[-1] > 190
    assert cluster_sizes(**uneven)[-1] < 120


def test_the_likelihood_only_rises_but_not_always_to_the_same_end():
    ends = []
    for seed in range(1, 9):
        settings = {"input": "stretched", "k": 3, "seed": seed}
        likelihoods = mixture_steps(subject_of(**settings), Setup(**settings)).log_likelihoods
        assert (np.diff(likelihoods) > 0).all()
        ends.append(likelihoods[-1])
    assert np.ptp(ends) > 0.1


def test_a_wider_window_finds_fewer_modes_and_each_window_ends_at_one():
    climbs = [climb_of(subject_of(input="blobs"), bandwidth) for bandwidth in (15, 40, 200)]
    assert [len(climb.modes) for climb in climbs] == [8, 4, 1]
    gaps = np.linalg.norm(climbs[1].paths[-1][:, None] - climbs[1].modes, axis=2)
    assert gaps.min(axis=1).max() < 40
