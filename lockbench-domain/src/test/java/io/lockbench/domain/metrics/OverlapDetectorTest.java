package io.lockbench.domain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OverlapDetectorTest {
    private record Request(int key, long startNanos, long endNanos, boolean mayHaveWritten) {

        Overlap findOverlap(Request other) {
            if (startNanos >= other.endNanos
                    || other.startNanos >= endNanos
                    || !(mayHaveWritten || other.mayHaveWritten)) {
                return Overlap.NONE;
            }
            return key == other.key ? Overlap.SAME_KEY : Overlap.DIFFERENT_KEYS;
        }
    }

    @Property(seed = "1")
    void agreesWithComparisonOfEveryPair(@ForAll long seed) {
        Random random = new Random(seed);

        List<Request> requests = random.longs(6, 0, 60)
                .mapToObj(startNanos -> new Request(
                        random.nextInt(3), startNanos, startNanos + random.nextInt(1, 12), random.nextBoolean()))
                .sorted(Comparator.comparingLong(Request::endNanos))
                .toList();
        OverlapDetector detector = new OverlapDetector();
        List<Overlap> overlaps = new ArrayList<>();

        for (int index = 0; index < requests.size(); index++) {
            Request request = requests.get(index);
            detector.recordInterval(
                    request.key(), new Interval(request.startNanos(), request.endNanos()), request.mayHaveWritten());
            requests.subList(0, index).forEach(earlier -> overlaps.add(request.findOverlap(earlier)));
        }

        assertThat(detector.getOverlap()).isEqualTo(Collections.max(overlaps));
    }
}
