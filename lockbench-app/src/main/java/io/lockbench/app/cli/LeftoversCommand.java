package io.lockbench.app.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.redis.RedisServer;
import io.lockbench.app.bootstrap.Databases;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "leftovers",
        description = "List or remove the data that a killed run left on external servers.",
        sortOptions = false)
final class LeftoversCommand extends Subcommand {
    @Option(names = "--remove", split = ",", paramLabel = "ID", description = "Remove only the data of these shops.")
    private List<String> shopIdsToRemove = new ArrayList<>();

    @Mixin
    private ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() {
        ServerChoice choice = serverOptions.toServerChoice();
        List<Leftovers> databases = Stream.of(DatabaseEngine.values())
                .flatMap(engine -> choice.findDatabaseUrl(engine).stream())
                .map(Databases::createLeftovers)
                .toList();
        if (databases.isEmpty() && choice.redis() == null) {
            throw new InvalidInputException(
                    "--mysql-url, --postgresql-url or --redis-url is required. The data of private servers is deleted automatically.");
        }

        try (RedisServer redis = choice.redis() == null ? null : new RedisServer(choice.redis())) {
            Map<String, List<String>> leftoversByShop = findLeftovers(databases, redis);
            for (String id : shopIdsToRemove) {
                if (!leftoversByShop.containsKey(id)) {
                    throw new InvalidInputException(
                            "shop '" + id + "' was not found on these servers, so no data was removed");
                }
            }
            for (String id : shopIdsToRemove) {
                databases.forEach(server -> server.removeShop(new ShopId(id)));
                Optional.ofNullable(redis)
                        .ifPresent(server -> server.createKeyCleaner().removeShopByScan(new ShopId(id)));
                leftoversByShop.remove(id);
                getOut().println("Removed " + id + ".");
            }
            leftoversByShop.forEach((id, descriptions) -> getOut().println(id + "  created "
                    + new ShopId(id).getCreationTime() + "  " + String.join(", ", descriptions)));
            getOut().println(
                            leftoversByShop.isEmpty()
                                    ? "These servers contain no LockBench data."
                                    : "The list includes shops that are in use. Remove unused shops with: lockbench leftovers --remove ID,ID");
        }
        return ExitCodes.OK;
    }

    private static Map<String, List<String>> findLeftovers(List<Leftovers> databases, @Nullable RedisServer redis) {
        Map<String, List<String>> leftoversByShop = new TreeMap<>();
        BiConsumer<ShopId, String> addDescription = (shop, description) -> leftoversByShop
                .computeIfAbsent(shop.value(), _ -> new ArrayList<>())
                .add(description);
        databases.stream()
                .flatMap(database -> database.listItems().stream())
                .collect(groupingBy(item -> Map.entry(item.shop(), item.kind()), LinkedHashMap::new, counting()))
                .forEach((shopAndKind, count) -> addDescription.accept(
                        shopAndKind.getKey(), Formats.formatCount(count, shopAndKind.getValue())));
        if (redis != null) {
            redis.createKeyCleaner()
                    .countKeysByShop()
                    .forEach((shop, keyCount) ->
                            addDescription.accept(shop, Formats.formatCount(keyCount, "Redis key")));
        }
        return leftoversByShop;
    }
}
