package io.lockbench.domain.workload.stock.shop;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyName;
import io.lockbench.domain.workload.stock.strategy.StrategyType;

/** The settings that an instance needs to serve a shop. They are stored with the shop's tables. */
public record ShopDefinition(
        @JsonProperty("strategy") @StrategyName String strategy,
        @JsonProperty("stock") StockSettings stock,
        @JsonProperty("hold") Hold hold,
        @JsonProperty("pool") PoolSettings pool,
        @JsonProperty("retry") RetrySettings retry,
        @JsonProperty("lock") LockSettings lock,
        @JsonProperty("database") DatabaseSettings database,
        @JsonProperty("admission") AdmissionSettings admission) {

    public StrategyType getStrategyType() {
        return Strategies.findByName(strategy);
    }
}
