package io.lockbench.app.web;

import io.lockbench.domain.workload.stock.shop.Shop;
import io.swagger.v3.oas.annotations.Operation;
import java.util.concurrent.Semaphore;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;

/** The endpoint of {@link PoolStream}. */
@RestController
class PoolController {
    private final OpenShops shops;
    private final Semaphore streamPermits = new Semaphore(16);

    PoolController(OpenShops shops) {
        this.shops = shops;
    }

    @Operation(operationId = "pool", summary = "Stream the pool's active and pending counts, a line every 50 ms")
    @GetMapping("/api/shops/{shop}/pool")
    ResponseEntity<ResponseBodyEmitter> streamPoolCounts(@PathVariable("shop") String shopId) {
        Shop shop = shops.getShop(shopId);
        if (!streamPermits.tryAcquire()) {
            throw new ResponseStatusException(
                    HttpStatus.TOO_MANY_REQUESTS, "too many pool streams are open; close one");
        }
        ResponseBodyEmitter emitter = new ResponseBodyEmitter(0L);
        PoolStream.startStream(shops, shopId, shop, emitter::send, () -> {
            streamPermits.release();
            emitter.complete();
        });
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_NDJSON).body(emitter);
    }
}
