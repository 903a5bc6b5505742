"""Seeded scenes whose true alpha is known, each with the kind of mask that users bring."""

import cv2
import numpy as np

import grabcat
from grabcat.imaging.smoothing import blur
from grabcat.matting.correction import clues_of
from grabcat.matting.rough_matte import rough_matte
from tools.subject_head.examples import split

SIDE = 256


def tuning_half(folder):
    """Every other photo with a true matte. The rest are only for reporting."""
    return sorted((folder / "images").iterdir())[::2]


class Scenes:
    def __init__(self, data, seed):
        self.random = np.random.default_rng(seed)
        self._things = split(data / "subjects/train")[0]
        self._mattes = [_matted(path) for path in tuning_half(data / "matting")]

    def example(self, shares):
        """The true alpha and then the clues, as uint8 planes. `shares` are those of each kind."""
        random = self.random
        way = random.choice([getattr(self, f"_{kind}") for kind in shares], p=list(shares.values()))
        colours, alpha = way()
        colours, (mask, refined) = self._degraded(colours), self._mask_of(alpha)
        if way == self._drawn:  # a line that the mask leaves out is no hair
            mask, refined = alpha > 0.5, np.zeros_like(refined)
        rough = rough_matte(colours, mask, np.ones_like(mask), refined, random.uniform(0.5, 1.3))
        planes = np.stack([alpha, *clues_of(colours, mask, refined, rough)])
        return np.uint8(np.rint(planes.clip(0, 1) * 255))

    def _pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def _near_the_edge(self, planes, alpha, scale):
        """A turned square of the planes and the alpha, round some point of the outline."""
        edge = cv2.morphologyEx(np.uint8(alpha > 0.5), cv2.MORPH_GRADIENT, np.ones((3, 3)))
        centre = self._pick(np.argwhere(edge))[::-1] + self.random.normal(0, 20, 2)
        turn = cv2.getRotationMatrix2D(centre, self.random.uniform(0, 360), scale)
        turn[:, 2] += SIDE / 2 - centre
        options = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REFLECT}
        return [
            cv2.warpAffine(np.float32(plane), turn, (SIDE, SIDE), **options).clip(0, 1)
            for plane in (planes, alpha)
        ]

    def _photographed(self):
        colours, _, alpha = self._pick(self._mattes)
        colours, alpha = self._near_the_edge(colours, alpha, self.random.uniform(0.7, 1.3))
        return self._tinted(colours), alpha

    def _transplanted(self):
        _, front, alpha = self._pick(self._mattes)
        front, alpha = self._near_the_edge(front, alpha, self.random.uniform(0.6, 1.3))
        return self._on_a_background(self._tinted(front), alpha)

    def _thing(self):
        """Its outline is drawn well inside the labelled one, where the colours are its own."""
        pixels, mask = self._pick(self._things)
        inner = cv2.erode(np.uint8(mask), np.ones((3, 3)))
        pure = _spread(np.float32(pixels / 255), np.float32(inner), 2)
        front = np.where(inner[..., None], pixels / 255, pure)
        front, level = self._near_the_edge(
            front, blur(np.float32(mask), 1), self.random.uniform(0.8, 2.2)
        )
        fine = cv2.resize(level, None, fx=3, fy=3) > 0.6
        return front, cv2.resize(np.float32(fine), (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _crisp(self):
        front, alpha = self._thing()
        defocus = self.random.uniform(0.6, 2) if self.random.random() < 0.25 else 0.45
        return self._on_a_background(front, blur(alpha, defocus))

    def _defocused(self):
        front, alpha = self._thing()
        sigma = self.random.uniform(1.5, 8)
        if self.random.random() < 0.4:
            front = np.zeros_like(front) + front.mean(axis=(0, 1))
        alpha = ((blur(alpha, sigma) - 0.5) * self.random.uniform(1, 1.5) + 0.5).clip(0, 1)
        return self._on_a_background(blur(front, sigma), alpha)

    def _hairy(self):
        front, alpha = self._thing()
        for count, length in (
            self.random.uniform((0, 3), (2500, 16)),
            (self.random.gamma(1, 14), 40),
        ):
            alpha = 1 - (1 - alpha) * (1 - self._hairs(alpha, int(count), length))
        own = _spread(front, np.float32(alpha > 0.99), 4) * self.random.uniform(0.9, 1.3)
        front = own + (front - own) * blur(np.float32(alpha > 0.99), 2)[..., None]
        return self._on_a_background(front.clip(0, 1), blur(alpha, self.random.uniform(0.3, 0.9)))

    def _hairs(self, alpha, count, length):
        """Curved strands that grow outwards from stretches of the outline."""
        random, level = self.random, blur(alpha, 3)
        roots = np.argwhere((abs(level - 0.65) < 0.15) & (self._noise(30) > -0.6))
        strands = np.zeros((3 * SIDE, 3 * SIDE), np.uint8)
        down, across = np.gradient(level)
        comb = 0.7 * self._noise(15) + random.normal(0, 0.4)
        for y, x in roots[random.integers(len(roots), size=count)] if len(roots) else []:
            angle = np.arctan2(-down[y, x], -across[y, x]) + comb[y, x] + random.normal(0, 0.25)
            angles = angle + random.normal(0, 0.12) * np.arange(7)
            steps = np.column_stack([np.cos(angles), np.sin(angles)]) * random.gamma(3, length / 21)
            path = np.int32(3 * (steps.cumsum(axis=0) - steps[0] + np.array([x, y])))
            cv2.polylines(
                strands, [path], False, random.uniform(130, 255), random.choice([1, 1, 2])
            )
        return cv2.resize(np.float32(strands / 255), (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _drawn(self):
        """Letters and lines of one colour, some with no softness at all."""
        random, ink = self.random, np.zeros((2 * SIDE, 2 * SIDE), np.uint8)
        for _ in range(4):
            corners = np.int32(random.uniform(0, 2 * SIDE, (4, 2)))
            cv2.polylines(ink, [corners], False, 255, int(random.choice([2, 3, 5, 10, 30])))
        cv2.rectangle(ink, *np.int32(random.uniform(0, 2 * SIDE, (2, 2))), 255, -1)
        method = random.choice([cv2.INTER_AREA, cv2.INTER_NEAREST])
        alpha = cv2.resize(np.float32(ink / 255), (SIDE, SIDE), interpolation=int(method))
        front, back = random.uniform(0, 1, (2, 3))
        return back + alpha[..., None] * (front - back), alpha

    def _on_a_background(self, front, alpha):
        random = self.random
        pixels, mask = self._pick(self._things)
        back, _ = self._near_the_edge(pixels / 255, mask, random.uniform(1, 3))
        back = blur(back, random.choice([0.3, 0.3, 1, 3, 8]))
        if random.random() < 0.3:  # a plain wall or table, on which the thing casts a shadow
            shadow = np.roll(blur(alpha, random.uniform(2, 8)), random.integers(-12, 12, 2), (0, 1))
            back = random.uniform(0.3, 1) + random.normal(0, 0.05, 3) + 0.05 * back
            back = back * (1 - random.uniform(0, 0.6) * shadow[..., None])
        elif random.random() < 0.35:  # much like the thing
            back = 0.6 * (back - back.mean(axis=(0, 1))) + front.mean(axis=(0, 1))
        if random.random() < 0.5:
            back = self._cluttered(back, front[alpha > 0.9])
        return back + alpha[..., None] * (front - back), alpha

    def _cluttered(self, back, own_colours):
        """With wires, twigs and specks, mostly in the thing's colours, that are not its hair."""
        random = self.random
        for _ in range(random.integers(1, 5) if len(own_colours) else 0):
            ink = np.zeros((3 * SIDE, 3 * SIDE), np.uint8)
            way, length = random.uniform(0, np.pi), random.choice([6, 30, 120, 600, 600])
            for _ in range(random.integers(1, 4 + 600 // length // 2)):
                angle = way + random.normal(0, 0.3)
                reach = length * np.array([np.cos(angle), np.sin(angle)]) * random.uniform(0.3, 1)
                middle = random.uniform(0, 3 * SIDE, 2)
                ends = np.int32([middle - reach, middle + reach])
                cv2.line(ink, *ends, random.uniform(120, 255), int(random.choice([2, 3, 5, 9])))
            cover = cv2.resize(np.float32(ink / 255), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
            colour = self._pick(own_colours) if random.random() < 0.7 else random.uniform(0, 1)
            back = back + blur(cover, random.uniform(0.3, 1))[..., None] * (colour - back)
        return back

    def _tinted(self, colours):
        mixing = np.eye(3)[self.random.permutation(3)] * self.random.uniform(0.6, 1.3)
        mixing += self.random.uniform(0, 1) ** 2 * (1 / 3 - mixing)
        colours = (colours @ np.float32(mixing)).clip(0, 1)
        return 1 - colours if self.random.random() < 0.25 else colours

    def _degraded(self, colours):
        """As by a camera's noise and a JPEG's compression."""
        random = self.random
        grain = random.choice([0, 0, 1, 3]) * random.normal(0, 1, colours.shape)
        pixels = np.uint8(np.rint(colours * 255 + grain).clip(0, 255))
        if random.random() < 0.55:
            quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.uniform(65, 97))]
            pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
        return np.float32(pixels / 255)

    def _mask_of(self, alpha):
        """Exact, blocky as from a coarse grid, or smooth and a little off as from a model; and
        where the edge is to be refined, which is where the mask is worse still."""
        random, kind = self.random, self.random.random()
        mask, refined = alpha > 0.5, np.zeros(alpha.shape, bool)
        if kind < 0.22:
            step = random.integers(3, 11)
            cells = np.minimum(np.arange(SIDE) // step * step + step // 2, SIDE - 1)
            mask = mask[cells][:, cells]
        elif kind < 0.7:
            sway = random.uniform(0, 0.16) * self._noise(random.uniform(3, 12)).clip(-2, 2)
            mask = blur(alpha, random.uniform(1, 4)) + sway > random.uniform(0.42, 0.58)
        if random.random() < 0.15:
            refined = (blur(alpha, random.uniform(6, 14)) - 0.4) ** 2 < 0.155
            refined &= self._noise(40) > -0.5
            mask = np.where(refined, blur(alpha, 7) > random.uniform(0.4, 0.8), mask)
        return np.ascontiguousarray(mask), refined

    def _noise(self, scale):
        cells = int(SIDE / scale / 2) + 2
        coarse = np.float32(self.random.normal(0, 1, (cells, cells)))
        return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _spread(colours, weights, sigma):
    """The weighted mean of the colours nearby, or failing that of those further off."""
    sums, totals = (
        blur(plane, sigma) + 1e-3 * blur(plane, 5 * sigma) + 1e-7 * plane.mean(axis=(0, 1))
        for plane in (np.float32(colours * weights[..., None]), weights)
    )
    return sums / (totals[..., None] + 1e-12)


def _matted(path):
    """A photo, its foreground's own colours (Forte and Pitié, 2021), and its true alpha."""
    colours = np.float32(grabcat.read_image(path)[..., :3] / 255)
    alpha = np.float32(grabcat.read_image(path.parents[1] / "masks" / path.name)[..., 0] / 255)
    front, back = _spread(colours, alpha**4, 3), _spread(colours, (1 - alpha) ** 8, 3)
    share = alpha[..., None]
    unexplained = colours - share * front - (1 - share) * back
    return colours, (front + share * unexplained).clip(0, 1), alpha
