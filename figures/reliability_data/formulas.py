"""The formulas that the reliability figure shows for any forecasts."""

FORMULAS = (
    (
        "The expected calibration error, where bin $b$ holds $n_b$ cases, with mean forecast $\\bar f_b$ and frequency "
        "$\\bar y_b$. The MCE is the largest of the same gaps.",
        r"\mathrm{ECE} = \sum_b \frac{n_b}{n}\,\left|\bar y_b - \bar f_b\right|",
    ),
    (
        "The Brier score of forecasts $f$, where $y$ is 1 if the event happens and 0 if not.",
        r"S = \mathrm{E}[(f-y)^2]",
    ),
    ("The log loss, in nats.", r"S = -\mathrm{E}[y \ln(f) + (1-y)\ln(1-f)]"),
    (
        "Either score splits three ways. Here $c$ is the frequency that the curve gives for each forecast, and "
        "$\\bar y$ is the base rate.",
        r"S(f) = \underbrace{S(f) - S(c)}_{\text{miscalibration}}"
        r" - \underbrace{(S(\bar y) - S(c))}_{\text{discrimination}} + \underbrace{S(\bar y)}_{\text{uncertainty}}",
    ),
    (
        "Temperature scaling divides the log odds by $T$.",
        r"f_T = \sigma\left(\frac{1}{T}\ln\frac{f}{1-f}\right)",
    ),
)
