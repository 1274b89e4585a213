package io.lockbench.domain.workload;

import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.metrics.Overlap;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A built-in strategy on LockBench's own tables. */
public record StockSpec(ShopDefinition shop, Deployment deployment) implements WorkloadSpec {
    private static final double WARM_UP_PROBE_RATE = 500;

    @Override
    public String getName() {
        return "stock";
    }

    @Override
    public String getSubjectName() {
        return shop.strategy();
    }

    @Override
    public StockSettings getStock() {
        return shop.stock();
    }

    @Override
    public Hold getHold() {
        return shop.hold();
    }

    @Override
    public Deployment getDeployment() {
        return deployment;
    }

    @Override
    public DatabaseEngine getEngine() {
        return shop.database().engine();
    }

    @Override
    public Optional<PoolSettings> findPool() {
        return Optional.of(shop.pool());
    }

    @Override
    public Optional<Traits> findDeclaredTraits() {
        return Optional.of(shop.getStrategyType().traits());
    }

    @Override
    public boolean isUserCode() {
        return false;
    }

    @Override
    public List<Rule> getStandardRules() {
        return Rule.STOCK_RULES;
    }

    @Override
    public boolean insertsBeforeUpdate() {
        return shop.database().insertFirst();
    }

    @Override
    public Object getWarmUpKey(String variantBaseName) {
        return List.of(shop.strategy(), deployment, getEngine());
    }

    @Override
    public WarmUp createWarmUp(StormSettings storm, ProbeSettings probe, Duration duration) {
        ShopDefinition warmUpShop = new ShopDefinition(
                shop.strategy(),
                WarmUp.createStock(shop.stock()),
                Hold.NONE,
                shop.pool(),
                shop.retry(),
                shop.lock(),
                shop.database(),
                shop.admission());
        return WarmUp.createClosedLoop(
                new StockSpec(warmUpShop, deployment), storm, probe.rate() == 0 ? 0 : WARM_UP_PROBE_RATE, duration);
    }

    @Override
    public Overlap getRequiredOverlap() {
        return Overlap.SAME_KEY;
    }
}
