package io.lockbench.app.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.http.RemoteAdmin.Info;
import io.lockbench.adapters.scenario.RequestParser;
import io.lockbench.domain.Names;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.StockAuditor;
import io.lockbench.domain.workload.stock.StockSnapshotData;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** The endpoints that create and audit shops for an external load generator. */
@RestController
@RequestMapping("/api")
class ShopAdminController {
    private final OpenShops shops;
    private final InstanceInfo info;

    /**
     * The result of the audit rules that need no client-side history. Clients should compare {@code storedOrders} with
     * their own order count.
     */
    record AuditView(
            @JsonProperty("audit") String verdict,
            @JsonProperty("storedOrders") long storedOrders,
            @JsonProperty("checked") List<Rule> checkedRules,
            @JsonProperty("violations") List<Violation> violations) {}

    ShopAdminController(OpenShops shops, InstanceInfo info) {
        this.shops = shops;
        this.info = info;
    }

    @Operation(operationId = "info", summary = "Versions, cores and the servers' durability settings")
    @GetMapping("/info")
    Info getInfo(
            @Parameter(
                            description = "Describe only these databases, and start them if necessary",
                            array =
                                    @ArraySchema(
                                            schema =
                                                    @Schema(
                                                            type = "string",
                                                            allowableValues = {"mysql", "postgresql"})))
                    @RequestParam(name = "engine", required = false)
                    @Nullable
                    List<String> engineKeys) {
        return info.describeInstance(
                engineKeys == null
                        ? List.of()
                        : engineKeys.stream()
                                .map(key -> DatabaseEngine.parseKey("engine", key))
                                .toList());
    }

    @Operation(operationId = "list", summary = "List the ids of the shops that are open on this instance")
    @GetMapping("/shops")
    Set<String> listShops() {
        return shops.listIds();
    }

    @Operation(operationId = "create", summary = "Create a shop; only its strategy has no default")
    @RequestBody(required = true, content = @Content(schema = @Schema(implementation = ShopDefinition.class)))
    @ResponseStatus(HttpStatus.CREATED)
    @PostMapping(
            path = "/shops",
            consumes = {RequestBodies.JSON, RequestBodies.YAML})
    ResponseEntity<ShopController.ShopView> createShop(HttpServletRequest request) {
        ShopDefinition definition = RequestParser.parseShopRequest(RequestBodies.readSettingsBody(request));
        ShopId id = shops.createShop(definition);
        return ResponseEntity.created(URI.create("/api/shops/" + id))
                .contentType(MediaType.APPLICATION_JSON)
                .body(new ShopController.ShopView(id.value(), definition));
    }

    @Operation(
            operationId = "audit",
            summary = "Check the stock against the stored orders; 409 while orders are in flight")
    @GetMapping("/shops/{shop}/audit")
    AuditView auditShop(@PathVariable("shop") String shopId) {
        StockSettings stock = shops.getShop(shopId).getDefinition().stock();
        Audit audit = shops.readSnapshot(shopId, snapshot -> StockAuditor.auditStock(stock, snapshot));
        return new AuditView(
                Names.toExternalName(audit.getVerdict()), audit.storedOrders(), audit.checked(), audit.violations());
    }

    @Operation(
            operationId = "books",
            summary = "The stock and the stored orders, for an audit of your own; 409 while orders are in flight")
    @GetMapping("/shops/{shop}/books")
    StockSnapshotData getSnapshot(@PathVariable("shop") String shopId) {
        return shops.readSnapshot(shopId, StockSnapshotData::of);
    }
}
