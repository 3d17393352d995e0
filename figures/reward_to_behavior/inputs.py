"""The policy's three logits."""

from figurebook.figures.games.inputs import GameInputs, logit_input


class Inputs(GameInputs):
    z_r = logit_input(-1, "Logit z, r", "Raises the chance that the policy takes the rewarded route, r.")
    z_b_given_r = logit_input(1.2, "Logit z, b given r", "Raises the chance of b after r.")
    z_b_given_not_r = logit_input(-1.2, "Logit z, b given not r", "Raises the chance of b after ~r.")
