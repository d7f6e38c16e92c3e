package train

import "github.com/gridless-pde/gridless/internal/model"

var Debug func(*model.Model, string)
