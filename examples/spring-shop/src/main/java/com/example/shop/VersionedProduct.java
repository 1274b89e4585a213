package com.example.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;

/** The same table as {@link Product}, where {@code @Version} would make every other strategy optimistic too. */
@Entity
@Table(name = "products")
public class VersionedProduct {
    @Id
    private long id;

    private int stock;

    @Version
    private long version;

    protected VersionedProduct() {}

    public int getStock() {
        return stock;
    }

    public void removeStock(int quantity) {
        stock -= quantity;
    }
}
