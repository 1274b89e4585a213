package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.jdbc.DatabaseServer;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class DatabaseServerTest {
    @Test
    void replacesConnectionThatServerClosedJustAfterItsUse() {
        JdbcTemplate sql = TestServers.getSql(DatabaseEngine.POSTGRESQL);
        String startTime = sql.queryForObject("SELECT clock_timestamp()::text", String.class);
        try (DatabaseServer server = new DatabaseServer(Databases.createConnectionFactory(
                TestServers.SERVERS.getDatabase(DatabaseEngine.POSTGRESQL).url()))) {
            Map<String, String> expected = server.readSettings();

            List<Boolean> terminations = sql.queryForList("""
                    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                    WHERE backend_type = 'client backend' AND backend_start > ?::timestamptz AND pid != pg_backend_pid()""", Boolean.class, startTime);

            assertThat(terminations).contains(true);
            assertThat(server.readSettings()).isEqualTo(expected);
        }
    }
}
