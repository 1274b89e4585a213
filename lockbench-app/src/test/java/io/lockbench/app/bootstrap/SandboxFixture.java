package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ServiceSandbox;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.SetupItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A sandbox on a shared server, and connections that act as those of a service's pool. */
final class SandboxFixture implements AutoCloseable {
    final ServiceSandbox sandbox;
    final ServerUrl url;
    /** One connection, which is never replaced. */
    final JdbcTemplate service;

    private final List<SingleConnectionDataSource> dataSources = new ArrayList<>();

    SandboxFixture(DatabaseEngine engine, String... setup) {
        sandbox = new ServiceSandbox(
                Databases.createConnectionFactory(
                        TestServers.SERVERS.getDatabase(engine).url()),
                Arrays.stream(setup).map(SetupItem::of).toList());
        url = sandbox.createDatabase();
        service = openSession();
    }

    JdbcTemplate openSession() {
        String options = url.getEngine() == DatabaseEngine.MYSQL
                ? "allowPublicKeyRetrieval=true&allowMultiQueries=true&useServerPrepStmts=true&cachePrepStmts=true"
                : "prepareThreshold=1";
        var dataSource = new SingleConnectionDataSource(
                "jdbc:%s://%s/%s?%s".formatted(url.scheme(), url, url.database(), options),
                url.user(),
                url.password(),
                true);
        dataSources.add(dataSource);
        return new JdbcTemplate(dataSource);
    }

    /** Returns each row as its values, separated by spaces. */
    List<String> queryRows(String sql) {
        return service.query(sql, (row, _) -> {
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                values.add(String.valueOf(row.getString(column)));
            }
            return String.join(" ", values);
        });
    }

    @Override
    public void close() {
        dataSources.forEach(SingleConnectionDataSource::destroy);
        sandbox.close();
    }
}
