package io.lockbench.app.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.http.OrderRequest;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The shop endpoints that the load generator and the read probe call. */
@RestController
@RequestMapping("/api/shops/{shop}")
class ShopController {
    private static final long DEFAULT_DEADLINE_MS = 30_000;

    private final OpenShops shops;

    /** A shop's id and definition. */
    record ShopView(
            @JsonProperty("id") String id,
            @JsonProperty("definition") ShopDefinition definition) {}

    ShopController(OpenShops shops) {
        this.shops = shops;
    }

    @Operation(operationId = "shop", summary = "Describe a shop")
    @GetMapping
    ShopView getShop(@PathVariable("shop") String shopId) {
        return new ShopView(shopId, shops.getShop(shopId).getDefinition());
    }

    @Operation(operationId = "order", summary = "Place an order")
    @ApiResponse(responseCode = "201", description = "Placed")
    @ApiResponse(responseCode = "402", description = "Rejected: the payment was declined")
    @ApiResponse(responseCode = "409", description = "Sold out")
    @ApiResponse(responseCode = "503", description = "Failed, and not stored")
    @ApiResponse(responseCode = "504", description = "Unknown: it may be stored")
    @PostMapping("/orders")
    ResponseEntity<OrderResult> placeOrder(@PathVariable("shop") String shopId, @RequestBody OrderRequest request) {
        Shop shop = shops.getShop(shopId);
        OrderResult outcome =
                shops.placeOrder(shop, toOrder(request, shop.getDefinition().stock()));
        HttpStatus status = switch (outcome.getStatus()) {
            case PLACED -> HttpStatus.CREATED;
            case SOLD_OUT -> HttpStatus.CONFLICT;
            case REJECTED -> HttpStatus.PAYMENT_REQUIRED;
            case FAILED -> HttpStatus.SERVICE_UNAVAILABLE;
            case UNKNOWN -> HttpStatus.GATEWAY_TIMEOUT;
        };
        // An explicit content type skips content negotiation, which could return 406 for a stored order.
        return ResponseEntity.status(status)
                .contentType(MediaType.APPLICATION_JSON)
                .body(outcome);
    }

    private static Order toOrder(OrderRequest request, StockSettings stock) {
        if (request.id() == null || request.id() < 1) {
            throw new InvalidInputException(
                    "id is required, and must be a positive integer that is unique in the shop");
        }
        int product = requireNonNullElse(request.product(), 1);
        int quantity = requireNonNullElse(request.quantity(), stock.quantity());
        long deadlineMs = requireNonNullElse(request.deadlineMs(), DEFAULT_DEADLINE_MS);
        InvalidSettingException.checkRange("product", product, 1, stock.products());
        InvalidSettingException.checkRange("quantity", quantity, 1, 1_000_000);
        InvalidSettingException.checkRange("deadlineMs", deadlineMs, 1, (double) Durations.HOUR.toMillis());
        InvalidSettingException.checkRange("holdMs", request.holdMs(), 1, (double) Durations.MINUTE.toMillis());
        return new Order(
                request.id(),
                product,
                quantity,
                System.nanoTime() + deadlineMs * 1_000_000,
                requireNonNullElse(request.holdMs(), 0L) * 1_000_000,
                requireNonNullElse(request.seed(), 0L));
    }

    @Operation(
            operationId = "stock",
            summary = "Read a product's stock through the shop's pool; no order writes product 0")
    @GetMapping("/stock/{product}")
    ReadResult readStock(@PathVariable("shop") String shopId, @PathVariable("product") int product) {
        Shop shop = shops.getShop(shopId);
        if (product < 0 || product > shop.getDefinition().stock().products()) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "product " + product + " does not exist");
        }
        ReadResult readResult = shop.readStock(product);
        if (readResult.error() != null) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, readResult.error());
        }
        return readResult;
    }

    @Operation(operationId = "drain", summary = "Reject new orders on this instance, and wait for those in flight")
    @PostMapping("/drain")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void drainOrders(@PathVariable("shop") String shopId) {
        shops.getShop(shopId).drainOrders();
    }

    @Operation(operationId = "remove", summary = "Remove a shop with its tables and keys")
    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void removeShop(@PathVariable("shop") String shopId) {
        shops.removeShop(shopId);
    }
}
