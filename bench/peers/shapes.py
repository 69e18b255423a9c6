"""OpenCV's robust homographies. `matches` holds every pair's rows, and `sizes` their numbers."""

import cv2
import numpy as np

cv2.setNumThreads(1)


def homographies(method, matches, sizes, threshold):
    pairs = np.split(matches, np.cumsum(sizes[:-1]).astype(int))
    points = [(pair[:, :2].copy(), pair[:, 2:].copy()) for pair in pairs]

    def work():
        return [cv2.findHomography(source, target, method, threshold)[0] for source, target in points]

    return work, np.ravel


def usac_fast(**inputs):
    return homographies(cv2.USAC_FAST, **inputs)


def usac_magsac(**inputs):
    return homographies(cv2.USAC_MAGSAC, **inputs)


def ransac(**inputs):
    return homographies(cv2.RANSAC, **inputs)
