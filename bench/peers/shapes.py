"""OpenCV's robust two-view matrices. `matches` holds every pair's rows, and `sizes` their numbers."""

from functools import partial

import cv2
import numpy as np

cv2.setNumThreads(1)


def matrices(find, method, matches, sizes, threshold):
    pairs = np.split(matches, np.cumsum(sizes[:-1]).astype(int))
    points = [(pair[:, :2].copy(), pair[:, 2:].copy()) for pair in pairs]

    def work():
        return [find(source, target, method, threshold)[0] for source, target in points]

    return work, np.ravel


homography_ransac = partial(matrices, cv2.findHomography, cv2.RANSAC)
homography_usac_fast = partial(matrices, cv2.findHomography, cv2.USAC_FAST)
homography_usac_magsac = partial(matrices, cv2.findHomography, cv2.USAC_MAGSAC)
fundamental_ransac = partial(matrices, cv2.findFundamentalMat, cv2.FM_RANSAC)
fundamental_usac_fast = partial(matrices, cv2.findFundamentalMat, cv2.USAC_FAST)
fundamental_usac_magsac = partial(matrices, cv2.findFundamentalMat, cv2.USAC_MAGSAC)
