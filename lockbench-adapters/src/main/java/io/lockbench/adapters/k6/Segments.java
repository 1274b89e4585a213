package io.lockbench.adapters.k6;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import io.lockbench.domain.InvalidInputException;
import java.util.List;
import java.util.stream.Stream;

/** Checks that the execution segments of one trial cover its load exactly once. */
final class Segments {
    private static final double EPSILON = 1e-9;

    private Segments() {}

    static void checkCoverage(List<K6File> loadFiles) {
        double coveredFraction = 0;
        String coveredEnd = "0";
        K6File previousFile = loadFiles.getFirst();
        for (K6File file : loadFiles.stream()
                .sorted(comparingDouble(load -> parseFraction(parseBounds(load)[0])))
                .toList()) {
            String[] bounds = parseBounds(file);
            if (parseFraction(bounds[0]) < coveredFraction - EPSILON) {
                throw new InvalidInputException("%s repeats a segment: its %s overlaps that of %s. Remove one of them."
                        .formatted(file.path, String.join(":", bounds), previousFile.path));
            }
            if (parseFraction(bounds[0]) > coveredFraction + EPSILON) {
                throw createMissingSegmentError(file, coveredEnd, bounds[0]);
            }
            coveredEnd = bounds[1];
            coveredFraction = parseFraction(coveredEnd);
            previousFile = file;
        }
        if (coveredFraction < 1 - EPSILON) {
            throw createMissingSegmentError(previousFile, coveredEnd, "1");
        }
    }

    private static InvalidInputException createMissingSegmentError(K6File adjacentFile, String from, String to) {
        return new InvalidInputException(
                "the segment %s:%s of the trial in %s is missing, and without it the metrics and the audit would be incorrect"
                        .formatted(from, to, adjacentFile.path));
    }

    private static String[] parseBounds(K6File file) {
        String segment = requireNonNull(file.header).segment();
        if (!segment.matches("\\d+(/\\d+)?:\\d+(/\\d+)?")) {
            throw new InvalidInputException(
                    file.path + " has the invalid execution segment '" + segment + "'; expected a value such as 0:1/2");
        }
        return segment.split(":", 2);
    }

    private static double parseFraction(String fraction) {
        return Stream.of(fraction.split("/", 2))
                .mapToDouble(Double::parseDouble)
                .reduce((numerator, denominator) -> numerator / denominator)
                .orElseThrow();
    }
}
