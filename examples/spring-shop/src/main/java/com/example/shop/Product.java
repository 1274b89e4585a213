package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.DynamicUpdate;

/** Without {@code @DynamicUpdate}, a change of {@code stock} would also write back a stale {@code fence}. */
@Entity
@Table(name = "products")
@DynamicUpdate
public class Product {
    @Id
    private long id;

    private int stock;
    private long fence;

    protected Product() {}

    public long getId() {
        return id;
    }

    public int getStock() {
        return stock;
    }

    public long getFence() {
        return fence;
    }

    public void removeStock(int quantity) {
        stock -= quantity;
    }
}
