package io.lockbench.domain.analysis;

/** One conclusion about a run, with the names and values that support it. */
public sealed interface Finding permits CapacityFinding, ExplorationFinding, FaultFinding, RankingFinding, RunFinding {}
