package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;

/** The server URLs that the shops of a run connect to, with one database route per engine. */
public record Routes(List<DatabaseRoute> databases, List<ServerUrl> redisNodes) {
    DatabaseRoute getDatabase(DatabaseEngine engine) {
        return databases.stream()
                .filter(route -> route.adminUrl().getEngine() == engine)
                .findFirst()
                .orElseThrow();
    }

    public ShopRepository createShopRepository() {
        return new ShopRepository(
                databases.stream().map(route -> route.adminUrl().getEngine()).toList(),
                this::getDatabase,
                redisNodes::get);
    }
}
