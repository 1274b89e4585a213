package io.lockbench.adapters.redis;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.strategy.CounterPort;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A shop's stock in Redis hashes. Each script is idempotent, because Lettuce resends commands after a reconnect. */
final class RedisCounter implements CounterPort {
    private static final int PRODUCTS_PER_CALL = 1_000;

    // KEYS: stock, reservations, unwritten, version. ARGV: product, units, order id, reservation, whether to check.
    private static final Script RESERVE = new Script("""
            local reserved = redis.call('HGET', KEYS[2], ARGV[3])
            if reserved then return reserved == ARGV[4] and 'reserved' or 'duplicate' end
            local stock = redis.call('HGET', KEYS[1], ARGV[1])
            if not stock then return 'missing' end
            if ARGV[5] == 'true' and tonumber(stock) < tonumber(ARGV[2]) then return 'insufficient' end
            redis.call('HINCRBY', KEYS[1], ARGV[1], '-' .. ARGV[2])
            redis.call('HSET', KEYS[2], ARGV[3], ARGV[4])
            redis.call('HSET', KEYS[3], ARGV[1], redis.call('INCR', KEYS[4]))
            return 'reserved'
            """, ScriptOutputType.VALUE);

    private static final Script CANCEL_RESERVATION = new Script("""
            if redis.call('HGET', KEYS[2], ARGV[3]) ~= ARGV[4] then return 0 end
            redis.call('HDEL', KEYS[2], ARGV[3])
            redis.call('HINCRBY', KEYS[1], ARGV[1], ARGV[2])
            redis.call('HSET', KEYS[3], ARGV[1], redis.call('INCR', KEYS[4]))
            return 1
            """, ScriptOutputType.INTEGER);

    // Atomically returns the product, quantity and version of each unwritten level.
    private static final Script LIST_UNWRITTEN_LEVELS = new Script("""
            local levels = {}
            for _, product in ipairs(redis.call('HRANDFIELD', KEYS[3], ARGV[1])) do
              table.insert(levels, product)
              table.insert(levels, redis.call('HGET', KEYS[1], product))
              table.insert(levels, redis.call('HGET', KEYS[3], product))
            end
            return levels
            """, ScriptOutputType.MULTI);

    private static final Script MARK_LEVELS_WRITTEN = new Script("""
            for i = 1, #ARGV, 2 do
              if redis.call('HGET', KEYS[3], ARGV[i]) == ARGV[i + 1] then redis.call('HDEL', KEYS[3], ARGV[i]) end
            end
            return 0
            """, ScriptOutputType.INTEGER);

    // Returns the version, and the number of reservations and unwritten levels.
    private static final Script READ_STATE = new Script("""
            return {tonumber(redis.call('GET', KEYS[4]) or 0), redis.call('HLEN', KEYS[2]) + redis.call('HLEN', KEYS[3])}
            """, ScriptOutputType.MULTI);

    private final StatefulRedisConnection<String, String> redis;
    private final String[] keys;

    RedisCounter(StatefulRedisConnection<String, String> redis, ShopKeys shopKeys) {
        this.redis = redis;
        this.keys = shopKeys.getCounterKeys().toArray(String[]::new);
    }

    void initializeStock(StockSettings stock) {
        String initial = String.valueOf(stock.initial());
        IntStream.rangeClosed(1, stock.products())
                .mapToObj(String::valueOf)
                .gather(Gatherers.windowFixed(PRODUCTS_PER_CALL))
                .forEach(products -> redis.sync()
                        .hset(keys[0], products.stream().collect(Collectors.toMap(product -> product, _ -> initial))));
    }

    @Override
    public State readState() {
        List<?> reply = (List<?>) READ_STATE.executeScript(redis, keys);
        return new State((Long) reply.get(0), (Long) reply.get(1) == 0);
    }

    @Override
    public long readQuantity(int product) {
        try {
            return Long.parseLong(Optional.ofNullable(redis.sync().hget(keys[0], String.valueOf(product)))
                    .orElseThrow(RedisCounter::createMissingCounterFailure));
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
    }

    @Override
    public void reserveUnconditionally(Reservation reservation) {
        reserveUnits(reservation, false);
    }

    @Override
    public boolean reserveIfAvailable(Reservation reservation) {
        return reserveUnits(reservation, true);
    }

    private boolean reserveUnits(Reservation reservation, boolean checkAvailability) {
        return switch (RESERVE.executeScript(redis, keys, createScriptArguments(reservation, checkAvailability))
                .toString()) {
            case "reserved" -> true;
            case "insufficient" -> false;
            case "duplicate" -> throw new AttemptFailedException(Reason.DUPLICATE_ID);
            default -> throw createMissingCounterFailure();
        };
    }

    @Override
    public void confirmReservation(Reservation reservation) {
        try {
            // Asynchronous: a reservation that is not deleted only uses memory.
            var _ = redis.async().hdel(keys[1], String.valueOf(reservation.orderId()));
        } catch (RedisException e) {
            // Ignored for the same reason.
        }
    }

    @Override
    public void cancelReservation(Reservation reservation) {
        CANCEL_RESERVATION.executeScript(redis, keys, createScriptArguments(reservation, false));
    }

    @Override
    public List<Reservation> listReservations() {
        try {
            return redis.sync().hvals(keys[1]).stream()
                    .map(stored -> {
                        long[] parts = Arrays.stream(stored.split(" ", -1))
                                .mapToLong(Long::parseLong)
                                .toArray();
                        return new Reservation(parts[0], (int) parts[1], (int) parts[2], parts[3], parts[4]);
                    })
                    .toList();
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
    }

    @Override
    public List<Level> listUnwrittenLevels() {
        return ((List<?>) LIST_UNWRITTEN_LEVELS.executeScript(redis, keys, String.valueOf(PRODUCTS_PER_CALL)))
                .stream()
                        .map(field -> Long.parseLong(field.toString()))
                        .gather(Gatherers.windowFixed(3))
                        .map(level -> new Level(level.get(0).intValue(), level.get(1), level.get(2)))
                        .toList();
    }

    @Override
    public void markLevelsWritten(List<Level> levels) {
        MARK_LEVELS_WRITTEN.executeScript(
                redis,
                keys,
                levels.stream()
                        .flatMap(level -> Stream.of(String.valueOf(level.product()), String.valueOf(level.version())))
                        .toArray(String[]::new));
    }

    private static String[] createScriptArguments(Reservation reservation, boolean checkAvailability) {
        return new String[] {
            String.valueOf(reservation.product()),
            String.valueOf(reservation.quantity()),
            String.valueOf(reservation.orderId()),
            reservation.orderId() + " " + reservation.product() + " " + reservation.quantity() + " "
                    + reservation.expiresMicros() + " " + reservation.token(),
            String.valueOf(checkAvailability)
        };
    }

    private static AttemptFailedException createMissingCounterFailure() {
        return new AttemptFailedException(Reason.ERROR, ErrorInfo.of("the product's counter is missing from Redis"));
    }
}
