"""The campaign as one file, which moves between groups and platforms."""

from luktao.engine.command import Feature
from luktao.features.transfer import exporting, importing, settling_in

feature = Feature.of(exporting.feature, importing.feature, settling_in.feature)
