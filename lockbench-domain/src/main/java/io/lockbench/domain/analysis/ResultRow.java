package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.MetricValue;

/** The row of one variant in {@code summary.csv}, as an expectation reads it. */
public interface ResultRow {
    String getName();

    MetricValue getValue(String columnName);

    /** Returns whether its values say too little to fail an expectation. */
    boolean lacksEvidence();
}
