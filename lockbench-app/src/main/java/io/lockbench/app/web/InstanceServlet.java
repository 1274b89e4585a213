package io.lockbench.app.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.lockbench.adapters.Json;
import io.lockbench.adapters.http.OrderRequest;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.shop.Shop;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Routes the load generator's requests to {@link ShopController} in a run's child instance. Spring MVC would take more CPU
 * than a fast strategy, on the cores that the strategy needs.
 */
final class InstanceServlet extends HttpServlet {
    private static final String SHOPS_PATH = "/api/shops/";
    private static final String STOCK_PATH = "/stock/";
    private static final ObjectReader ORDER_READER = Json.MAPPER.readerFor(OrderRequest.class);

    /** Most of a result's numbers are zero, which is also what the generator reads for an absent one. */
    private static final JsonMapper COMPACT_MAPPER = Json.MAPPER
            .rebuild()
            .changeDefaultPropertyInclusion(include -> include.withValueInclusion(JsonInclude.Include.NON_DEFAULT))
            .build();

    private final OpenShops shops;
    private final ShopController controller;

    InstanceServlet(OpenShops shops) {
        this.shops = shops;
        this.controller = new ShopController(shops);
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            routeRequest(request, response);
        } catch (RuntimeException e) {
            ProblemDetail problem = new ProblemHandler(Optional.empty()).toProblem(e, request);
            writeJson(response, problem.getStatus(), problem);
        }
    }

    private void routeRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = request.getRequestURI();
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        if (path.equals("/collect-garbage")) {
            // Before a trial: otherwise the next collection would copy the new connections, in a pause of 50 ms or
            // more.
            System.gc();
            return;
        }
        String shopPath = StringUtils.substringAfter(path, SHOPS_PATH);
        String shopId = StringUtils.substringBefore(shopPath, '/');
        switch (shopPath.substring(shopId.length())) {
            case "/orders" -> {
                ResponseEntity<OrderResult> result = controller.placeOrder(
                        shopId,
                        ORDER_READER.readValue(request.getInputStream().readNBytes(request.getContentLength())));
                writeJson(response, result.getStatusCode().value(), requireNonNull(result.getBody()));
            }
            case "/pool" -> streamPoolCounts(shopId, request, response);
            case "/drain" -> controller.drainOrders(shopId);
            case String suffix
            when suffix.startsWith(STOCK_PATH) ->
                writeJson(
                        response,
                        HttpServletResponse.SC_OK,
                        controller.readStock(shopId, Integer.parseInt(suffix.substring(STOCK_PATH.length()))));
            case String _ when request.getMethod().equals("DELETE") -> controller.removeShop(shopId);
            default -> writeJson(response, HttpServletResponse.SC_OK, controller.getShop(shopId));
        }
    }

    private void streamPoolCounts(String shopId, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Shop shop = shops.getShop(shopId);
        response.setStatus(HttpServletResponse.SC_OK);
        ServletOutputStream output = response.getOutputStream();
        AsyncContext context = request.startAsync();
        context.setTimeout(0);
        PoolStream.startStream(
                shops,
                shopId,
                shop,
                line -> {
                    output.print(line);
                    output.flush();
                },
                () -> completeStream(context));
    }

    private static void completeStream(AsyncContext context) {
        try {
            context.complete();
        } catch (IllegalStateException e) {
            // The client has disconnected, and Tomcat has completed the request.
        }
    }

    private static void writeJson(HttpServletResponse response, int status, Object body) throws IOException {
        byte[] bytes = COMPACT_MAPPER.writeValueAsBytes(body);
        response.setStatus(status);
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }
}
