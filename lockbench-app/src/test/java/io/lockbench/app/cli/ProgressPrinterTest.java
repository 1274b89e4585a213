package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressPrinterTest {
    @Test
    void showsElapsedTimeOnceLongStepOutlastsEstimate() {
        assertThat(ProgressPrinter.formatLine("trial", Duration.ofSeconds(40), Duration.ofSeconds(20)))
                .isEqualTo("[about   20 s left] trial");
        assertThat(ProgressPrinter.formatLine("trial", Duration.ofSeconds(40), Duration.ofSeconds(-30)))
                .isEqualTo("[running for 40 s] trial");
    }
}
