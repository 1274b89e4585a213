package com.example.shop;

import jakarta.persistence.EntityManager;
import java.sql.SQLTransientConnectionException;
import java.util.Map;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class ShopController {
    /** {@code unsold} is {@code stock} plus the reserved units. */
    record ProductView(int stock, long unsold) {}

    private final Map<String, OrderService> servicesByName;
    private final EntityManager entityManager;

    ShopController(Map<String, OrderService> servicesByName, EntityManager entityManager) {
        this.servicesByName = servicesByName;
        this.entityManager = entityManager;
    }

    @PostMapping("/orders/{strategy}")
    ResponseEntity<Outcome> placeOrder(@PathVariable String strategy, @RequestBody OrderRequest request) {
        OrderService service = servicesByName.get(strategy);
        if (service == null) {
            throw new ResponseStatusException(
                    HttpStatus.NOT_FOUND,
                    "Unknown strategy '%s'. Choose from %s. Those that use Redis need spring.data.redis.url."
                            .formatted(strategy, servicesByName.keySet()));
        }
        Outcome outcome = service.placeOrder(request);
        HttpStatus status = switch (outcome) {
            case PLACED -> HttpStatus.CREATED;
            case SOLD_OUT -> HttpStatus.CONFLICT;
            case RESERVATION_EXPIRED -> HttpStatus.GONE;
        };
        return ResponseEntity.status(status).body(outcome);
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<OrderRequest> getOrder(@PathVariable long id) {
        Order order = entityManager.find(Order.class, id);
        return order == null ? ResponseEntity.notFound().build() : ResponseEntity.ok(order.toRequest());
    }

    @GetMapping("/products/{id}")
    ResponseEntity<ProductView> getProduct(@PathVariable long id) {
        return ResponseEntity.ofNullable(entityManager
                .createQuery("""
                select p.stock, p.stock + (select coalesce(sum(r.quantity), 0) from Reservation r where r.productId = p.id)
                from Product p where p.id = :id""", ProductView.class)
                .setParameter("id", id)
                .getSingleResultOrNull());
    }

    /** A pool timeout, a lock timeout, or a conflict that was not retried. The order is not stored. */
    @ExceptionHandler({SQLTransientConnectionException.class, ConcurrencyFailureException.class})
    ProblemDetail handleOverload(Exception exception) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, exception.getMessage());
    }
}
