"""Each task's answer is the coefficients, then the intercept."""

from sklearn.linear_model import LinearRegression, RANSACRegressor


def parameters(model):
    return [*model.coef_, model.intercept_]


def ransac(X, y, threshold):
    model = RANSACRegressor(residual_threshold=threshold, max_trials=1000, random_state=0)
    return lambda: model.fit(X, y), lambda fitted: parameters(fitted.estimator_)


def least_squares(X, y, threshold):
    return lambda: LinearRegression().fit(X, y), parameters
