"""Writes app/predictions/data/breast-cancer.csv: two models' predictions for tumours that they were not trained on.

The data is Breast Cancer Wisconsin (Diagnostic), by William H. Wolberg, W. Nick Street and Olvi L. Mangasarian, from
the UCI Machine Learning Repository by way of scikit-learn. The labels are theirs.
"""

import csv
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

OUTPUT = Path(__file__).parent.parent / "app" / "predictions" / "data" / "breast-cancer.csv"

# With all thirty measurements, both models are so nearly perfect that their curves hide in the chart's corner.
MEASUREMENTS = ("texture", "smoothness", "compactness", "symmetry", "fractal dimension")


def main() -> None:
    data = load_breast_cancer()
    features = data.data[:, [any(word in name for word in MEASUREMENTS) for name in data.feature_names]]
    malignant = data.target_names[data.target] == "malignant"
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    models = {"logistic": make_pipeline(StandardScaler(), LogisticRegression()), "naive Bayes": GaussianNB()}
    columns = [
        cross_val_predict(model, features, malignant, cv=folds, method="predict_proba")[:, 1].tolist()
        for model in models.values()
    ]
    with OUTPUT.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["malignant", *models])
        writer.writerows(zip(["yes" if label else "no" for label in malignant], *columns, strict=True))


if __name__ == "__main__":
    main()
